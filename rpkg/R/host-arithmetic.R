# How this R rounds. The core asks on first use, once for each value of options(matprod).

probed_hosts <- new.env(parent = emptyenv())

host_findings <- function() {
  matprod <- getOption("matprod")
  if (is.null(probed_hosts[[matprod]])) probed_hosts[[matprod]] <- .Call(c_probe_host)
  probed_hosts[[matprod]]
}

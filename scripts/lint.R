# Runs lintr on every R file of the project.
files <- list.files(
  c("benchmarks", "examples", "neuralnet_py", "rpkg", "scripts", "tests"),
  pattern = "[.]R$", recursive = TRUE, full.names = TRUE
)
lints <- unlist(lapply(files, lintr::lint), recursive = FALSE)
for (lint in lints) print(lint)
quit(status = length(lints) > 0)

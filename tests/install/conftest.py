import os
import shutil
import subprocess

import pytest


@pytest.fixture(scope="session")
def run():
    """Runs a command that cannot see the checkout's packages, and gives what it printed."""
    outside = {
        name: value for name, value in os.environ.items() if name not in ("PYTHONPATH", "R_LIBS")
    }

    def run(*command, cwd, env=outside):
        process = subprocess.run(
            command, cwd=cwd, env=env, capture_output=True, text=True, check=False
        )
        assert process.returncode == 0, process.stdout[-3000:] + process.stderr[-3000:]
        return process.stdout

    return run


@pytest.fixture(scope="session")
def clone(checkout, run, tmp_path_factory):
    """A fresh repository of the working tree, without anything that was built in it."""
    clone = tmp_path_factory.mktemp("clone")
    listing = run("git", "ls-files", "-z", "-co", "--exclude-standard", cwd=checkout)
    for name in filter(None, listing.split("\0")):
        if os.path.lexists(checkout / name):
            (clone / name).parent.mkdir(parents=True, exist_ok=True)
            shutil.copy2(checkout / name, clone / name, follow_symlinks=False)
    identity = ("-c", "user.name=test", "-c", "user.email=test@example.org")
    run("git", "init", "--quiet", cwd=clone)
    run("git", "add", ".", cwd=clone)
    run("git", *identity, "commit", "--quiet", "--message", "Snapshot", cwd=clone)
    return clone

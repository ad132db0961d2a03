# What scripts/chromium and scripts/libreoffice share. They source this file.

fail() {
	echo "scripts/$(basename "$0"): $*" >&2
	exit 1
}

# Prints a program's full path if it starts. That a file exists is not enough: Ubuntu's chromium-browser
# may be a stub that asks for a snap, and Playwright's build may lack system libraries.
path_if_it_starts() {
	"$1" --version >/dev/null 2>&1 && command -v "$1"
}

# Prints the path of the first of the programs that starts.
first_that_starts() {
	for program; do
		path_if_it_starts "$program" && return
	done
	return 1
}

# Never asks for a password, so that an unattended run cannot hang.
as_root() {
	if [ "$(id -u)" = 0 ]; then "$@"; else sudo -n "$@"; fi
}

can_use_apt() { as_root apt-get --version >/dev/null 2>&1; }

apt_install() {
	can_use_apt || return 1
	echo "installing $*" >&2
	as_root apt-get update -qq &&
		as_root env DEBIAN_FRONTEND=noninteractive apt-get install -qq --no-install-recommends \
			-o DPkg::Lock::Timeout=300 "$@" >/dev/null
}

PYTHON ?= python3
BIN := .venv/bin

# What Qt, OpenGL and the tests need on Debian and Ubuntu.
LIBRARIES := libgl1 libegl1 libgl1-mesa-dri libglx-mesa0 libxkbcommon-x11-0 libxcb-cursor0 \
	libxcb-icccm4 libxcb-keysyms1 libxcb-shape0 libxcb-xinerama0 libxcb-image0 libxcb-render-util0 \
	libxcb-randr0 libx11-xcb1 libdbus-1-3 libfontconfig1 libglib2.0-0 fonts-dejavu-core \
	$(shell $(PYTHON) -c 'import ensurepip' 2>/dev/null || echo python3-venv)
TEST_LIBRARIES := xvfb xauth

.PHONY: run test lint benchmark install install-dev python-version libraries pins docs

run: install
	$(BIN)/gestalt $(ARGS)

# A file stays on one worker, so that its fixtures are built once. ARGS=-n0 runs all in one process.
test: install-dev
	$(BIN)/pytest --numprocesses auto --maxprocesses 4 --dist loadfile $(ARGS)

lint: install-dev
	$(BIN)/ruff check
	$(BIN)/ruff format --check
	$(BIN)/lint-imports
	$(BIN)/mypy

benchmark: install-dev
	@$(BIN)/python -m tests.benchmarks $(ARGS)

docs: install
	$(BIN)/python -m tests.settings_page

install: .venv/installed

install-dev: .venv/installed-dev
	@$(call install-missing,$(TEST_LIBRARIES))

# As requires-python in pyproject.toml. An environment that exists has been checked.
python-version:
	@test -x $(BIN)/pip || $(PYTHON) -c 'import sys; v = sys.version_info[:3]; \
		sys.exit(None if (3, 11) <= v < (3, 15) and v != (3, 14, 1) else "Set PYTHON to Python 3.11 to 3.14, but not 3.14.1.")'

libraries: python-version
	@$(call install-missing,$(LIBRARIES))

$(BIN)/pip: | libraries
	$(PYTHON) -m venv .venv

.venv/installed: pyproject.toml constraints.txt | libraries $(BIN)/pip
	$(BIN)/pip install --constraint constraints.txt --editable . || { \
		echo "Wheels exist for Linux with glibc 2.34+ (2.39+ on ARM), and macOS 14+ on Apple silicon: see docs/install.md."; \
		exit 1; }
	@touch $@

.venv/installed-dev: .venv/installed
	$(BIN)/pip install --quiet --constraint constraints.txt --editable '.[dev]'
	@touch $@

# Pins what .venv now holds. Each platform picks its own build of torch, with that build's libraries.
pins:
	$(BIN)/pip freeze --exclude-editable | sed -E '/^(nvidia|cuda|triton)/d; s/\+.*//' > constraints.txt

# A package also counts as installed if another provides it, as libglib2.0-0t64 does on newer systems.
define install-missing
command -v apt-get >/dev/null || exit 0; \
have=$$(dpkg-query -W -f='$${db:Status-Status} $${Package} $${Provides}\n' | grep '^installed' | tr ' ,' '\n\n'); \
missing=$$(for name in $(1); do echo "$$have" | grep -qxF $$name || echo $$name; done); \
test -n "$$missing" || exit 0; \
echo Installing system packages: $$missing; \
sudo=$$(test "$$(id -u)" = 0 || echo sudo); \
$$sudo apt-get update -qq; \
$$sudo env DEBIAN_FRONTEND=noninteractive apt-get install -y -qq --no-install-recommends $$missing
endef

"""What happens on a terminal: colour, the progress bar, and Ctrl-C."""

import contextlib
import os
import pty
import select
import signal
import subprocess

import pytest

PATIENCE_SECONDS = 60
ERASE = b"\r\x1b[K"


class Terminal:
    """The command, running with a terminal for its output and errors."""

    def __init__(self, assay, words, environment, stdin):
        self.screen, device = pty.openpty()
        self.shown = b""
        self.process = subprocess.Popen(
            [assay.program, *words],
            cwd=assay.folder,
            env={**os.environ, "TERM": "xterm", "NO_COLOR": "", **environment},
            stdin=stdin,
            stdout=device,
            stderr=device,
        )
        os.close(device)

    def read(self, until=None):
        """Read until the bytes appear, or the command closes the terminal."""
        with contextlib.suppress(OSError):
            while until is None or until not in self.shown:
                assert select.select([self.screen], [], [], PATIENCE_SECONDS)[0], self.shown
                chunk = os.read(self.screen, 65536)
                if not chunk:
                    break
                self.shown += chunk
        return self.shown

    def stop(self, number):
        self.process.send_signal(number)
        self.read()
        return self.process.wait(PATIENCE_SECONDS)


@pytest.fixture
def start(assay):
    started = []

    def start(*words, stdin=subprocess.DEVNULL, **environment):
        started.append(Terminal(assay, words, environment, stdin))
        return started[-1]

    yield start
    for terminal in started:
        terminal.process.kill()
        terminal.process.wait()
        os.close(terminal.screen)


def long_run(assay):
    data = assay.examples / "breast_cancer.csv"
    return ("run", data, "-l", "c45", "--plan", "cv:repeats=5000")


def test_colour_follows_the_terminal(assay, start):
    assert b"\x1b[1m" in start("list").read()
    assert b"\x1b[1m" not in start("list", NO_COLOR="1").read()
    assert b"\x1b" not in start("list", TERM="dumb").read()
    assert b"\x1b" not in start("list", "--format", "text:colour=no").read()
    assert "\x1b" not in assay.text("list")
    start("list", "-o", "list.txt").read()
    assert "\x1b" not in (assay.folder / "list.txt").read_text()


@pytest.mark.parametrize("number", [signal.SIGINT, signal.SIGTERM])
def test_a_signal_erases_the_bar_and_leaves_no_file(assay, start, number):
    terminal = start(*long_run(assay), "-o", "out.json", "--save-predictions", "saved.csv")
    assert b"--] " in terminal.read(until=b"%")
    assert terminal.stop(number) == -number
    assert terminal.shown.endswith(ERASE)
    assert b"\n" not in terminal.shown
    assert not list(assay.folder.iterdir())


def test_quiet_hides_the_bar(assay, start):
    quiet = start(*long_run(assay), "--quiet")
    assert b"%" in start(*long_run(assay)).read(until=b"%")
    assert quiet.stop(signal.SIGINT) == -signal.SIGINT
    assert quiet.shown == b""


def test_ctrl_c_ends_a_wait_for_input(start):
    terminal = start("ceiling", "-", stdin=subprocess.PIPE)
    with terminal.process.stdin as pipe:
        pipe.write(b"x,1,2\n" * 100_000)  # more than a pipe holds, so it is being read
        pipe.flush()
        assert terminal.stop(signal.SIGINT) == -signal.SIGINT

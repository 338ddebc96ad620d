"""A program on a pseudo-terminal, driven as a user would drive it."""

import fcntl
import os
import pty
import select
import struct
import subprocess
import termios
import time
from typing import Self


class Terminal:
    def __init__(self, *command: object, size: tuple[int, int] = (80, 24), **environment: str) -> None:
        self._keyboard, screen = pty.openpty()
        fcntl.ioctl(screen, termios.TIOCSWINSZ, struct.pack("4H", size[1], size[0], 0, 0))
        inherited = {name: value for name, value in os.environ.items() if name not in ("COLUMNS", "LINES")}
        self.output = b""  # since the last key
        self._since = time.perf_counter()
        self.process = subprocess.Popen(
            list(map(str, command)),
            stdin=screen,
            stdout=screen,
            stderr=screen,
            env=inherited | {"TERM": "xterm-256color"} | environment,
            start_new_session=True,
        )
        os.close(screen)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.process.kill()
        self.process.wait()
        self.hang_up()

    def hang_up(self) -> None:
        if self._keyboard >= 0:
            os.close(self._keyboard)
            self._keyboard = -1

    def type(self, keys: str) -> Self:
        self.output, self._since = b"", time.perf_counter()
        os.write(self._keyboard, keys.encode())
        return self

    def shows(self, text: str, patience: float = 600) -> float:
        """Seconds from the last key, or the start, until the text is written."""
        while text.encode() not in self.output:
            if not self._read(self._since + patience - time.perf_counter()):
                raise TimeoutError(f"{text!r} did not appear after {self.output[-2000:]!r}")
        return time.perf_counter() - self._since

    def settles(self, quiet: float = 0.2) -> tuple[float, float]:
        """Seconds from the last key to the first and to the last output before a pause."""
        times = []
        while self._read(quiet if times else 10 * quiet):
            times.append(time.perf_counter() - self._since)
        return (times[0], times[-1]) if times else (0, 0)

    def rests(self, quiet: float = 0.3) -> None:
        """Waits for a pause in the output, which may have begun already."""
        while self._read(quiet):
            pass

    def _read(self, seconds: float) -> bool:
        if not select.select([self._keyboard], [], [], max(seconds, 0))[0]:
            return False
        try:
            written = os.read(self._keyboard, 1 << 16)
        except OSError:  # the program has ended
            return False
        self.output += written
        return bool(written)

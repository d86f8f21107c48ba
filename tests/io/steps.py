"""Counting the work that a call does, with no clock, so that a busy machine can't change it."""

import _thread
import re
import signal
import sys
from functools import partial

_SCANS = {"count", "find", "index", "join", "lower", "partition", "replace", "split", "translate"}
"""Methods that take a step for each item of their text or list."""
REGEX_STEPS_A_CHECK = 4096
_raise_signal = partial(_thread.interrupt_main, signal.SIGABRT)


class _SignalAgain:
    """Returned by a handler, it raises the signal once the handler is over, and not inside it."""

    __del__ = staticmethod(_raise_signal)


def steps_of(work):
    """Count lines of Python, the items that built-in methods scan, and the steps of regexes.

    A regex runs no Python, but it looks for signals at a fixed interval. So one is kept pending
    while it runs, and each time that it is handled stands for that many steps. It misses
    slices, `in`, and a regex's scan for one literal character.
    """
    steps, in_regex = 0, None  # the frame that is waiting for a regex

    def on_line(frame, event, argument):
        nonlocal steps
        steps += 1
        return on_line

    def on_call(frame, event, function):
        nonlocal steps, in_regex
        owner = function.__self__ if event.startswith("c_") else None
        if isinstance(owner, re.Pattern):
            in_regex = frame if event == "c_call" else None
            _raise_signal()
        elif event == "c_call" and isinstance(owner, str | list) and function.__name__ in _SCANS:
            steps += len(owner)

    def on_signal(number, frame):
        nonlocal steps
        steps += REGEX_STEPS_A_CHECK * (frame is in_regex)
        is_waiting = frame is in_regex or (in_regex and frame.f_code is on_call.__code__)
        return _SignalAgain() if is_waiting else None

    handler, tracer = signal.signal(signal.SIGABRT, on_signal), sys.gettrace()
    sys.settrace(on_line)
    sys.setprofile(on_call)
    try:
        work()
    finally:
        sys.setprofile(None)
        sys.settrace(tracer)
        signal.signal(signal.SIGABRT, handler)
    return steps

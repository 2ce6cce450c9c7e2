"""Ties the words of a text to the tests that check them, so that neither can change alone."""

import re
from collections import defaultdict

import pytest

NUMBER = re.compile(r"−?\d[\d,]*(?:\.(\d+))?(%)?")


class Claims:
    """As a decorator, it notes the words that a test bears out."""

    def __init__(self):
        self.quotes = defaultdict(list)

    def __call__(self, subject, *quotes):
        self.quotes[subject] += quotes
        return lambda test: test

    def stale(self, subject, texts):
        return [quote for quote in self.quotes[subject] if not any(quote in text for text in texts)]

    def untested(self, subject, texts, numbers=True):
        """Statements that no test quotes, and with `numbers`, any sentence with a number outside every quote."""
        found = []
        for sentence in (each for text in texts for each in sentences(text)):
            rest = sentence
            for quote in sorted(self.quotes[subject], key=len, reverse=True):
                rest = rest.replace(quote, "")
            if (rest == sentence and not sentence.endswith("?")) or (numbers and NUMBER.search(rest)):
                found.append(sentence)
        return found


def sentences(text):
    return re.split(r"(?<=[.?]) (?=[A-Z*])", text)


def figures(text):
    """Each number in a text, equal to whatever rounds to it."""
    found = []
    for match in NUMBER.finditer(text):
        scale = 100 if match[2] else 1
        value = float(match[0].rstrip("%").replace(",", "").replace("−", "-"))
        found.append(pytest.approx(value / scale, abs=0.5001 / 10 ** len(match[1] or "") / scale))
    return found

"""The methods section: each of the `TOPICS` in turn, written from what the study really ran."""

from itertools import groupby

from dashboard_core.report.content import Heading, Paragraph
from dashboard_core.report.source import ReportSource
from dashboard_core.report.topics import TOPICS


def methods(source: ReportSource) -> list[Heading | Paragraph]:
    """A heading with nothing under it is left out."""
    blocks: list[Heading | Paragraph] = []
    for heading, topics in groupby(TOPICS, lambda topic: topic.heading):
        if paragraphs := list(dict.fromkeys(each for topic in topics for each in topic.write(source))):
            blocks += [Heading(heading, 2), *paragraphs]
    return blocks

"""A review as it is read: a screenful in the terminal, and a page that opens with the answer."""

from simlab.report.answer import StudyReport
from simlab.report.studies import topics
from simlab.report.studies.review import files, page, verdicts

REPORT = StudyReport(
    title="what is wrong, and what cures it",
    place=5,
    sentence=topics.sentence,
    lines=verdicts.lines,
    tables=verdicts.tables,
    blocks=page.blocks,
    own_summary=page.in_the_terminal,
    own_report=page.in_a_report,
    write_files=files.write_files,
)

"""The Python examples of the README, the manual and the notebook."""

import doctest
import os
import re
from pathlib import Path

import everyway
import nbclient
import nbformat
import pytest

ROOT = Path(__file__).parents[2]
PAGES = [ROOT / "README.md", ROOT / "python/README.md", *sorted(ROOT.glob("docs/*.md"))]

#: What takes too long, or would listen beyond this machine, and what runs in its place.
SHORTENED = {
    "job(24)": "job(14)",
    "job(26)": "job(14)",
    "jobs=10": "jobs=2",
    "cores=64": "cores=2, worker_extra_args=['--host', '127.0.0.1', '--no-dashboard', '--dashboard-address', "
    "'127.0.0.1:0'], scheduler_options={'host': '127.0.0.1', 'dashboard_address': '127.0.0.1:0'}",
}


def blocks(page, language):
    return re.findall(rf"^```{language}\n(.*?)^```", page.read_text(), re.MULTILINE | re.DOTALL)


def failures(text):
    test = doctest.DocTestParser().get_doctest(text, {}, "the page", None, 0)
    assert test.examples
    return doctest.DocTestRunner(optionflags=doctest.ELLIPSIS).run(test).failed


@pytest.mark.parametrize("page", [page for page in PAGES if blocks(page, "pycon")], ids=str)
def test_sessions_print_what_they_show(page):
    assert failures("".join(blocks(page, "pycon"))) == 0


def test_a_wrong_session_is_noticed():
    assert failures(everyway.__doc__) == 0 and failures(everyway.__doc__.replace("92", "93")) == 1


@pytest.mark.parametrize(
    "code", [code for page in PAGES for code in blocks(page, "python")], ids=lambda code: code.split()[1]
)
def test_programs_print_their_count(script, code):
    # These stand in for Slurm: a job is a process, which ends when its file is gone.
    os.mkdir("slurm")
    Path("slurm/sbatch").write_text(
        '#!/bin/bash\ncp "$1" job-$$; echo "Submitted batch job $$"\n'
        "(bash <(sed 's/^\\//exec &/' job-$$) & while [[ -e job-$$ ]]; do sleep 0.1; done; kill $!) &>/dev/null &\n"
    )
    Path("slurm/scancel").write_text('#!/bin/bash\nrm -f "job-$1"\n')
    for name in ["sbatch", "scancel"]:
        Path("slurm", name).chmod(0o755)
    for long, short in SHORTENED.items():
        code = code.replace(long, short)
    try:
        assert script(code, PATH=f"{Path('slurm').absolute()}:{os.environ['PATH']}") == ["365596"]
    finally:
        for job in Path().glob("job-*"):
            job.unlink()


def test_the_notebook_draws_a_board_a_table_and_a_plot():
    notebook = nbformat.read(ROOT / "examples/symmetry.ipynb", 4)
    nbclient.execute(notebook, timeout=300)
    shown = {kind for cell in notebook.cells for output in cell.get("outputs", []) for kind in output.get("data", [])}
    assert shown >= {"image/svg+xml", "text/html", "image/png"}

"""Installs the last commit from its wheel and from a git URL, outside the checkout, and does the main job."""

import re
import subprocess
import sys
import tempfile
from pathlib import Path

from tests.harness.console import first_administrator
from tests.harness.london import London, shared_data_folder
from tests.harness.site import Site
from tests.harness.studies import assert_whole

ROOT = Path(__file__).parents[2]


def check_demo(site):
    """It uses every app, so it finds a template or a dependency that the package has left behind."""
    site.serve(command="demo")
    join_page = re.search(r"Rank as a participant: http://[^/]+(\S+)", site.log.read_text())[1]
    site.wait_for_rows("SELECT id FROM modeling_evaluation WHERE finished_at IS NOT NULL")
    with first_administrator(site) as console:
        console.open_everything("demo", join_page)
        chinese = console.request("GET", join_page, headers={"Accept-Language": "zh-CN"})
        assert re.search("[一-鿿]{5}", chinese.body.decode()), "The translations are missing."
    assert "report.html" in site.run("export", "demo", "export", "--report").stdout
    assert "Traceback" not in site.log.read_text(), site.log.read_text()
    print("Its demo has scores, labels, models and a report, and every page opens.", flush=True)


def main(scratch):
    london = London(shared_data_folder())
    subprocess.run(["git", "clone", "--quiet", ROOT, scratch / "source"], check=True)
    build = [sys.executable, "-m", "build", "--outdir", scratch / "dist", scratch / "source"]
    subprocess.run(build, check=True, stdout=subprocess.DEVNULL)
    subprocess.run([sys.executable, "-m", "venv", scratch / "venv"], check=True)
    pip = [scratch / "venv/bin/pip", "--quiet", "--disable-pip-version-check"]
    sources = {"wheel": next((scratch / "dist").glob("*.whl")), "git": f"git+{ROOT.as_uri()}"}
    for name, source in sources.items():
        subprocess.run([*pip, "install", source], check=True, cwd=scratch)
        with Site(scratch / name, [scratch / "venv/bin/likewise"]) as site:
            raters, export = london.run_study(site.serve(), seed=0)
            assert_whole(export, raters, quota=15)
        correlation = london.correlation(export)
        print(f"Installed from {name}: the scores correlate {correlation:.3f} with the truth.", flush=True)
        assert correlation > 0.82
        if name == "wheel":
            with Site(scratch / "demo", site.program) as demo:
                check_demo(demo)
        subprocess.run([*pip, "uninstall", "--yes", "likewise"], check=True)


if __name__ == "__main__":
    with tempfile.TemporaryDirectory(prefix="likewise-install-") as folder:
        main(Path(folder))

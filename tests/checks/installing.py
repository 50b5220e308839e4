"""Installs the last commit from its wheel and from a git URL, outside the checkout, and does the main job."""

import re
import subprocess
import sys
import tempfile
from pathlib import Path

from tests.harness.client import Client
from tests.harness.london import London, shared_data_folder
from tests.harness.site import Site
from tests.harness.studies import assert_whole

ROOT = Path(__file__).parents[2]


def check_pages(site):
    """Templates, translations and static files are the parts that a wheel can leave behind."""
    ((code,),) = site.query("SELECT code FROM annotation_link")
    welcome = re.search(r"/console/welcome/\S+", site.log.read_text())[0]
    with Client(site.port) as client:
        for path in (f"/join/{code}/", welcome):
            page = client.request("GET", path)
            assets = re.findall(r'"(/static/[^"]+)"', page.body.decode())
            assert page.status == 200 and assets, path
            for asset in assets:
                assert client.request("GET", asset).status == 200, asset
        chinese = client.request("GET", f"/join/{code}/", headers={"Accept-Language": "zh-CN"})
        assert re.search("[一-鿿]{5}", chinese.body.decode()), "The translations are missing."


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
            check_pages(site)
        correlation = london.correlation(export)
        print(f"Installed from {name}: the scores correlate {correlation:.3f} with the truth.", flush=True)
        assert correlation > 0.82
        subprocess.run([*pip, "uninstall", "--yes", "likewise"], check=True)


if __name__ == "__main__":
    with tempfile.TemporaryDirectory(prefix="likewise-install-") as folder:
        main(Path(folder))

import re

import pytest
from click.testing import CliRunner

from likewise.commands import create, import_
from tests.samples import write_media


@pytest.mark.django_db
def test_create_ends_with_the_join_link_and_import_reports_its_counts(tmp_path):
    write_media(tmp_path / "media", ["007", "NA"])
    (tmp_path / "study.toml").write_text('slug = "s"\ninstances = "media"\nadults_with_rights = true')
    (tmp_path / "r.csv").write_text("batch,item,rank\n1,NA,1\n1,007,2\n")
    created = CliRunner().invoke(create.command, [str(tmp_path / "study.toml")], catch_exceptions=False)
    assert re.fullmatch(r"http://\S+/join/\w+/\n", created.stdout)
    assert "s is open. 2 instances added. Tasks: F." in created.stderr
    arguments = ["rankings", "s", str(tmp_path / "r.csv")]
    assert CliRunner().invoke(import_.command, arguments).stdout == "Rankings: 1 added, 0 already there.\n"
    assert CliRunner().invoke(import_.command, arguments).stdout == "Rankings: 0 added, 1 already there.\n"

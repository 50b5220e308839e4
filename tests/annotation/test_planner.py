from annotation.planner import BULK
from tests.harness.site import Site
from tests.harness.studies import write_plain_study


def expected_rows(site, table, condition):
    [(plan,)] = site.query(f"EXPLAIN (FORMAT JSON) SELECT * FROM {table} WHERE {condition}")
    return plan[0]["Plan"]["Plan Rows"]


def test_postgresql_knows_the_size_of_a_study_once_it_is_created_or_restored(postgres, tmp_path):
    with (
        Site(tmp_path / "first", DATABASE_URL=postgres.new_database()) as first,
        Site(tmp_path / "second", DATABASE_URL=postgres.new_database()) as second,
    ):
        first.create(write_plain_study(tmp_path, "large", BULK))
        first.run("backup", tmp_path / "backup.zip")
        second.run("restore", tmp_path / "backup.zip")
        for site in (first, second):
            assert expected_rows(site, "annotation_instance", "study_id = 1") == BULK
            assert expected_rows(site, "annotation_coverage", "pool_id = 1") == BULK

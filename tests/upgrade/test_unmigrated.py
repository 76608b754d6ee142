from tests.processes import tripagent
from tests.upgrade.dump import DUMPS
from tests.upgrade.scripts import restore, rows


def test_verify_reads_the_releases_database_as_it_is_and_leaves_it_so(database_url, tmp_path):
    restore(DUMPS, "0.1.0", database_url)
    verified = tripagent(tmp_path, "verify", database_url=database_url)
    assert (verified.stdout, verified.stderr) == ("12 trips replayed, 0 differ\n", "")
    assert rows(database_url, "SELECT version_num FROM statemachine_version") == [("0001",)]

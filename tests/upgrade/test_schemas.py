from tests.upgrade.stored_schemas import committed, faults, present


def test_nothing_that_is_stored_has_changed_without_a_version():
    assert faults(committed()) == []


def test_the_committed_schemas_are_todays():
    assert present() == committed(), "run `make schemas`"


def test_a_lost_field_and_a_lost_reason_code_are_noticed():
    earlier = committed()
    earlier["values"]["Purchase"]["parts"]["seller"] = "str"
    earlier["reason_codes"]["steps.gone"] = ""
    assert [fault.split()[0] for fault in faults(earlier)] == ["Purchase:", "steps.gone"]

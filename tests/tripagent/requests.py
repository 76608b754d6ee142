"""Requests for tests, from flat criteria."""

from tripagent.domain.criteria import Criteria


def request_of(**criteria):
    """With flights and a stay unless `include` says otherwise, even if it is one way."""
    return Criteria(**{"include": ("flights", "accommodation")} | criteria).request("USD")


def changed(request, **criteria):
    return request_of(**dict(Criteria.of(request)) | criteria)

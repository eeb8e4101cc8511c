import pytest

from classifier import listen
from kbindex import UserError


@pytest.mark.parametrize("host", ["0.0.0.0", "::", "", "library.example"])
def test_another_address_is_refused_without_a_token(host):
    with pytest.raises(UserError, match="set KBCLASSIFY_TOKEN"):
        listen(host, 0)


def test_a_short_token_is_refused():
    with pytest.raises(UserError, match="too easy to guess"):
        listen(port=0, token="secret")


def test_it_binds_to_localhost_and_names_a_port_in_use():
    with listen(port=0) as first:
        host, port = first.getsockname()
        assert host == "127.0.0.1"
        with pytest.raises(UserError, match=f"cannot listen on 127.0.0.1:{port}.*another --port"):
            listen(port=port)

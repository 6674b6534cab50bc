from specdrift.judges.http.addresses import host_of


def test_a_host_is_ascii_in_any_case():
    assert host_of("HTTPS://Key.Example/v1") == "key.example"
    # The Kelvin sign is "k" in lower case.
    assert host_of("https://\u212aey.example") is None

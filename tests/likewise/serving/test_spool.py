from queue import Empty

import pytest
from kombu import Connection

from likewise.serving.spool import Transport


def test_each_message_is_delivered_once_and_leaves_no_file(tmp_path):
    with Connection(
        "spool://localhost", transport=Transport, transport_options={"folder": tmp_path}
    ) as broker:
        queue = broker.SimpleQueue("scoring", no_ack=True)
        for number in range(3):
            queue.put(number)
        (tmp_path / "scoring" / "emptied-by-a-power-cut.json").touch()
        assert sorted(queue.get_nowait().payload for _ in range(3)) == [0, 1, 2]
        with pytest.raises(Empty):
            queue.get_nowait()
    assert list((tmp_path / "scoring").iterdir()) == []

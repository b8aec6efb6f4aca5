"""The functions behind the `say_*` macros, which word a finding. Each gives NULL for NULL."""

from spanhouse import wording
from spanhouse.db.connections import Connection


def register(connection: Connection) -> None:
    connection.create_function("say_percent", wording.percent, ["double"], "varchar")
    connection.create_function("say_number", wording.number_in_sentence, ["double"], "varchar")
    connection.create_function("say_usd", wording.usd_in_sentence, ["double"], "varchar")
    connection.create_function("say_name", wording.name_in_sentence, ["varchar"], "varchar")

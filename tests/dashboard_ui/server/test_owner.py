import os

from dashboard_ui.server import owner

OLD, LATEST, NEW_BROWSER, OTHER = (letter * 64 for letter in "abcd")


def ticket_for(folder):
    for used, key in enumerate([OLD, LATEST]):
        (folder / key).mkdir()
        os.utime(folder / key, (used, used))
    return owner.with_ticket(folder, "").removeprefix("?ticket=")


def test_a_ticket_opens_the_latest_work_once(tmp_path):
    ticket = ticket_for(tmp_path)
    for browser, shown in [(OTHER, "0" * 32), (OTHER, "../lock"), (NEW_BROWSER, ticket), (OTHER, ticket)]:
        owner.redeem(tmp_path, shown, browser)
    assert (owner.chosen(tmp_path, NEW_BROWSER), owner.chosen(tmp_path, OTHER)) == (LATEST, None)


def test_a_browser_with_work_of_its_own_keeps_it(tmp_path):
    owner.redeem(tmp_path, ticket_for(tmp_path), OLD)
    assert owner.chosen(tmp_path, OLD) == OLD

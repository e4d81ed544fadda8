from bot.worker import schedule
from tests.standin.drivers import until


def test_a_chore_that_finds_github_away_is_soon_tried_again(app, hub, monkeypatch):
    monkeypatch.setattr(schedule, "RETRY", schedule.RETRY / 100)
    hub.fail("GET .*/app/hook/deliveries", times=2)

    scheduler = schedule.start_schedule(app.runtime, lambda: None, 60, lambda: None)
    try:
        until(lambda: len(hub.requests) >= 3)
    finally:
        scheduler.shutdown()

    assert [status for *_, status in hub.requests] == [502, 502, 200]

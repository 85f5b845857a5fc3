from referee.app.live.load import Load


def judge(load, start_s, end_s, share):
    for step in range(round(10 * start_s), round(10 * end_s)):
        load.count(step / 10, (step + share) / 10)
    return load.is_short_of_time


def test_one_slow_look_is_no_shortage():
    load = Load()
    judge(load, 0, 5, 0.3)
    load.count(5, 6)
    assert not load.is_short_of_time


def test_a_busy_computer_is_spared_until_even_the_lighter_work_has_long_been_easy():
    load = Load()
    assert not judge(load, 0, 10, 0.5)
    assert judge(load, 10, 13, 0.95)
    assert judge(load, 13, 100, 0.5)
    assert judge(load, 100, 110, 0.15)
    assert not judge(load, 110, 125, 0.15)

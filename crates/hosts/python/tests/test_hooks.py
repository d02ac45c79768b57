"""Python code in the middle of a run."""

import pytest

from pacboard import Access, Board


def test_a_hook_comes_once_before_each_run_of_its_instruction(clockwork: Board) -> None:
    seen = []

    def note(board: Board) -> None:
        seen.append((board.frame, board.registers.pc, board.memory["total"]))
        board.memory[0x4C10] = board.frame

    with clockwork.on("count", note):
        clockwork.run(2)
        clockwork.run_until("count")
        clockwork.call("sum")
        clockwork.command("delete\nstep 3\nframe 2")
        clockwork.command("until count")
        clockwork.run(1)
    clockwork.run(2)
    assert seen == [(frame, 0x20, frame - 1) for frame in range(3, 8)]


def test_a_hook_can_use_its_board_and_the_outer_command_goes_on(clockwork: Board) -> None:
    sums = []
    clockwork.on("count+3", lambda board: sums.append(board.call("sum", a=board.frame, b=1).a))
    clockwork.on("count+3", lambda board: board.copy().run(1))
    clockwork.run_until("count")
    assert "Stopped at $000F" in clockwork.command("finish")
    clockwork.run(3)
    assert (sums, clockwork.memory["total"]) == ([4, 5, 6], 5)


def test_a_hook_can_stand_in_for_a_routine(clockwork: Board) -> None:
    def return_at_once(board: Board) -> None:
        board.registers.update(pc="word[sp]", sp="sp + 2")

    clockwork.on("count", return_at_once)
    clockwork.run(10)
    assert clockwork.memory["total"] == 2


def test_memory_hooks_hear_of_each_byte(clockwork: Board) -> None:
    reads: list[Access] = []
    writes: list[Access] = []
    clockwork.on_read("total", lambda board, access: reads.append(access))
    clockwork.on_write(slice(0x6C00, 0x6C02), lambda board, access: writes.append(access))
    clockwork.run(1)
    assert reads == [(0x4C00, 2, 0x20)]
    assert writes == [(0x4C00, 3, 0x24), (0x4C01, 0, 0x24)]


def test_a_frame_hook_can_press_buttons_and_remove_itself(clockwork: Board) -> None:
    frames = []

    def press(board: Board) -> None:
        frames.append(board.frame)
        if board.frame == 6:
            board.hold("left")
            hook.remove()

    hook = clockwork.on_frame(press)
    clockwork.run(10)
    assert frames == [4, 5, 6]
    assert clockwork.save_replay().endswith("6 left\n")


def test_an_exception_comes_out_of_run_and_the_board_goes_on(clockwork: Board) -> None:
    clockwork.on("count if [total] == 5", lambda board: 1 // 0)
    with pytest.raises(ZeroDivisionError):
        clockwork.run(100)
    assert (clockwork.frame, clockwork.registers.pc) == (6, 0x20)
    clockwork.run(4)
    assert (clockwork.frame, clockwork.memory["total"]) == (10, 9)


def test_endless_recursion_is_only_an_exception(clockwork: Board) -> None:
    with clockwork.on("count", lambda board: board.run(2)), pytest.raises(RecursionError):
        clockwork.run(1)
    frame = clockwork.frame
    clockwork.run(5)
    assert clockwork.frame == frame + 5


def test_a_command_that_does_not_arrive_gives_up_whatever_hooks_do(clockwork: Board) -> None:
    clockwork.on("count", lambda board: board.command("step"))
    with pytest.raises(TimeoutError, match="until spin: it had not arrived"):
        clockwork.command("until spin", frames=5)
    assert clockwork.frame == 8
    clockwork.command("frame 9", frames=5)
    assert clockwork.frame == 17

"""One code with two severities, as the screen shows it."""


def test_an_odd_space_in_yaml_is_a_warning_only_in_the_indentation(inspect):
    async def scenario(user):
        assert "1 warning" in user.screen and "1 note" in user.screen
        await user.press("f", "o")
        assert "2:1 !" in user.words and "1:5 ·" not in user.words
        await user.press("tab")
        assert "1:5 ·" in user.words
        assert "1 warning" in user.screen and "1 note" in user.screen
        await user.press("tab", "tab")
        assert "2:1 !" in user.words and "1:5 ·" not in user.words

    inspect("a: 5\xa0kg\n\xa0b: 1\n".encode(), scenario, "a.yml", (120, 30))

from bayleaf.engine import compare, load_model


async def test_run_choose_and_save(using, shop):
    expected = compare(shop.visits.kept, learners=["mwst"], protocol="all-but-one", pages=9)
    async with using(on=shop) as user:
        await user.press("2", *["down", "space"] * 4, "home", "p", "end", "enter", "n")
        await user.answer("many")
        assert "Type a whole number" in user.screen
        await user.press("ctrl+u", "9", "enter", "r")
        results = user.app.pane.results
        assert [each.accuracy for each in results.values()] == [each.accuracy for each in expected.results]
        assert f"{results['mwst'].mean:.3f}" in user.screen
        assert user.app.pane.commands() == [
            "bayleaf compare access.log --learners mwst --protocol all-but-one --pages 9"
        ]

        await user.press("enter", "q")
        assert "not saved the model" in user.screen
        await user.press("enter", "n", "s", "enter")
        saved = load_model("site.bayleaf")
        assert (saved.learner, len(saved.pages)) == ("mwst", 9)
        assert not user.workspace.unsaved()


async def test_a_run_that_cannot_be_made_says_why(using, shop):
    async with using(on=shop) as user:
        await user.press("2", "space", *["down", "space"] * 4, "r")
        assert "Choose at least one learner." in user.screen

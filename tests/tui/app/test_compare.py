from dataclasses import replace

from bayleaf.engine import Visits, compare, load_model


async def test_run_choose_and_save(using, shop):
    expected = compare(shop.visits.kept, learners=["mwst"], protocol="all-but-one", pages=9)
    async with using(on=shop) as user:
        await user.press("2", *["down", "space"] * 4, "home", "p", "down", "down", "enter", "n")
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


async def test_a_site_of_short_visits_is_compared_by_the_box(using, shop):
    short = Visits.from_lists([[f"/a{n % 12}", f"/b{n % 12}"] for n in range(300)])
    async with using(on=replace(shop, visits=replace(shop.visits, kept=short))) as user:
        await user.press("2", *["down", "space"] * 4, "r")
        assert list(user.app.pane.results["mwst"].accuracy) == [1]
        assert user.app.pane.commands() == ["bayleaf compare access.log --learners mwst"]


async def test_a_run_that_cannot_be_made_says_why(using, shop):
    async with using(on=shop) as user:
        await user.press("2", "space", *["down", "space"] * 4, "r")
        assert "Choose at least one learner." in user.screen

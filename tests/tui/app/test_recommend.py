from dataclasses import replace

from textual import events


def top(user, which="top"):
    return [each.page for each in getattr(user.app.pane, which).rows.items]


async def test_toggling_a_page_updates_the_top_eight(using, shop):
    model = shop.model.learned
    async with using(on=shop) as user:
        assert top(user) == [each.page for each in model.recommend([])]
        await user.press("slash", *"GREEN", "enter")
        assert user.workspace.viewed == ("/teas/green",)
        assert top(user) == [each.page for each in model.recommend(["/teas/green"])]
        assert len(top(user)) == 8
        assert "green tea" in user.app.pane.ads.rows.items[0].ad.title
        await user.press("space")
        assert user.workspace.viewed == ()
        assert "most viewed" in user.screen


async def test_following_walks_the_site_and_back(using, shop):
    async with using(on=shop) as user:
        await user.press("down", "space", "tab")
        first = top(user)[0]
        await user.press("enter")
        assert user.workspace.viewed == ("/teas", first)
        await user.press("n", "c")
        assert f"bayleaf recommend site.bayleaf /teas {first} --next" in user.screen
        await user.press("c")
        assert user.app.clipboard.startswith("bayleaf train access.log --learner polytree -o site.bayleaf\n")
        await user.press("backspace")
        assert user.workspace.viewed == ("/teas",)
        assert "next page" in user.screen


async def test_next_page_needs_click_order(using, shop):
    opened = replace(shop.model, learned=replace(shop.model.learned, ordered=False))
    async with using(on=replace(shop, model=opened)) as user:
        await user.press("space", "n")
        assert "no click order" in user.told[-1]
        assert "also viewed" in user.screen


async def test_two_models_side_by_side(using, shop):
    async with using(on=shop) as user:
        await user.press("space", "v", "enter")
        rival = user.workspace.rival.learned
        assert rival.learner == "mwst"
        assert top(user, "rival_top") == [each.page for each in rival.recommend(["/"])]
        assert user.screen.count("Top 8") == 2
        await user.press("v")
        assert user.screen.count("Top 8") == 1


async def test_keys_that_arrive_together_act_in_order(using, shop):
    async with using(on=shop) as user:
        for key in ["slash", *"teasq", "backspace", "enter", "tab", "enter", "3"]:
            user.app.post_message(events.Key(key, "/" if key == "slash" else None))
        await user.wait()
        assert user.workspace.viewed == ("/teas", shop.model.learned.recommend(["/teas"])[0].page)
        assert user.app.pane_name == "Network"
        assert user.app.current_theme.dark


async def test_the_mouse_toggles_follows_and_switches(using, shop):
    async with using(on=shop) as user:
        await user.click("Coffee beans")
        await user.click("Kettles", times=2)
        assert user.workspace.viewed == ("/coffee/beans", "/kettles")
        await user.click("Network")
        await user.click("▾ Coffee")
        assert "▸ Coffee" in user.screen
        await user.click("Help")
        assert "Help: Network" in user.screen


async def test_markup_and_escapes_stay_text(using, shop):
    async with using(on=shop) as user:
        await user.press("slash", *"[b]", "enter")
        assert "Viewed: [red]Title\ufffd[/]" in user.screen
        assert "/[b]old[/x\ufffd[31m" in user.screen
        screens = [user.screen]
        for keys in (
            ["c"],
            ["escape", "3", "slash", *"old"],
            ["escape", "5", "slash", *"mug"],
            ["escape", "m"],
        ):
            await user.press(*keys)
            screens.append(user.screen)
        assert "[/b]Mug" in screens[3]
        assert not {"\x1b", "\x9b", "\x00"} & set("".join(screens))


async def test_a_page_is_blocked_and_pinned_in_all_lists(using, shop):
    async with using(on=shop) as user:
        await user.press("down", "B", "enter")
        assert "/teas" not in top(user)
        assert "blocked Teas" in user.screen
        await user.press("end", "P")
        assert top(user)[0] == "/about"
        assert user.app.pane.commands()[-1].endswith("--settings bayleaf-settings.toml")
        await user.press("u", "u")
        assert top(user)[:2] == ["/", "/teas"]


async def test_a_rule_for_this_page_shows_in_its_box(using, shop):
    async with using(on=shop) as user:
        await user.press("slash", *"green", "enter", "w", "tab")
        first = top(user)[0]
        await user.press("b", "enter")
        assert first not in top(user)
        assert user.workspace.settings.rules.box_rule("/teas/green").block == (first,)
        assert "/teas/green --box" in user.app.pane.commands()[-1]

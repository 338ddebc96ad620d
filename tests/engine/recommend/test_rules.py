import pytest

from bayleaf.engine import Rules


@pytest.mark.parametrize(
    "page",
    [
        "/login",
        "/Login.aspx",
        "/users/sign_in",
        "/en/account/logout",
        "/wp-login.php?action=x",
        "/blog/wp-admin/edit.php",
        "/admin/users",
        "/cart",
        "/shop/basket/",
        "/de-ch/checkout/step-2",
        "/404.html",
        "/errors/500",
        "/index.php?route=checkout/cart",
        "//shop.example.com/cart",
        "/forum/ucp.php?mode=login",
        "/store/shopping_cart.php",
    ],
)
def test_utility_pages_are_blocked_by_default(page):
    assert Rules().blocked([page])[0]
    assert not Rules(block_defaults=False).blocked([page])[0]
    assert not Rules(allow=[page]).blocked([page])[0]


@pytest.mark.parametrize(
    "page",
    [
        "/",
        "/cartoons",
        "/garden/cart",
        "/blog/error-handling",
        "/docs/admin/setup",
        "/item/404",
        "/?p=404",
        "/administration-law",
        "/help/login",
        "/500-best-teas",
        "Cart",
        "Error",
        "404",
    ],
)
def test_content_that_only_sounds_like_them_is_not(page):
    assert not Rules().blocked([page])[0]


def test_star_is_the_only_wildcard():
    pages = ["/a?id=[1]", "/ax", "/a?id=[1]2", "/b/c/d"]
    assert Rules(block=["/a?id=[1]", "/a?", "/b/*"]).blocked(pages).tolist() == [True, False, False, True]

"""What the crawler will not do."""

import gzip
import time
from email.utils import formatdate
from itertools import pairwise

import pytest

from tests.collect.shop import Answer, json_ld, link, listing, page, product, redirect, sitemap

LOGIN = page("Sign in", "<form><input name=email><input type=password></form>")
CAPTCHA = page("One more step", '<form><div class="g-recaptcha"></div></form>')


def test_robots_txt_is_obeyed_across_redirects(open_shop, collect, written):
    rules = "User-agent: *\nDisallow: /\n\nUser-agent: plaudit\nDisallow: /private\n"
    shop = open_shop(
        {
            "/robots.txt": redirect("/rules.txt"),
            "/rules.txt": "\ufeff" + rules,
            "/kitchen": listing("/private/1", "/p/moved", "/p/pan"),
            "/p/moved": redirect("/private/2"),
            "/p/pan": product("Pan"),
        }
    )
    run = collect(f"{shop.url}/kitchen")
    assert written("product") == ["Pan"]
    assert shop.paths == ["/robots.txt", "/rules.txt", "/kitchen", "/p/moved", "/p/pan"]
    assert "and 1 more: forbidden by robots.txt" in run.said
    assert all(hit.agent.startswith("plaudit/") for hit in shop.hits)


def test_a_robots_txt_out_of_reach_allows_nothing(open_shop, collect):
    shop = open_shop({"/robots.txt": Answer(status=503), "/pan": product("Pan")})
    run = collect(f"{shop.url}/pan")
    assert run.code == 2 and "robots.txt (HTTP 503)" in run.said
    assert set(shop.paths) == {"/robots.txt"}


@pytest.mark.parametrize(("rules", "delay"), [("", 0.2), ("User-agent: *\nCrawl-delay: 0.2", 0)])
def test_requests_are_spaced(open_shop, collect, rules, delay):
    shop = open_shop({"/robots.txt": rules, "/a": redirect("/pan"), "/pan": product("Pan")})
    collect(f"{shop.url}/a", delay=delay)
    assert [later.time - hit.time > 0.19 for hit, later in pairwise(shop.hits)] == [True, True]


@pytest.mark.parametrize("spell", [lambda: "1", lambda: formatdate(time.time() + 2, usegmt=True)])
def test_retry_after_is_waited_out(open_shop, collect, written, spell):
    shop = open_shop({"/pan": [lambda: Answer("", 429, {"Retry-After": spell()}), product("Pan")]})
    collect(f"{shop.url}/pan")
    _, refused, again = shop.hits
    assert again.time - refused.time > 0.99
    assert written("product") == ["Pan"]


def test_a_long_retry_after_stops_this_run_and_the_next(open_shop, collect):
    shop = open_shop({"/pan": Answer("", 503, {"Retry-After": "7200"})})
    for _ in range(2):
        run = collect(f"{shop.url}/pan", "--restart")
        assert run.code == 2 and "a wait of 120 minutes" in run.said
    assert shop.paths == ["/robots.txt", "/pan"]


def test_a_site_that_keeps_failing_is_left_alone(open_shop, collect):
    broken = {f"/p/{number}": Answer(status=500) for number in range(9)}
    shop = open_shop({"/kitchen": listing(*broken), **broken})
    run = collect(f"{shop.url}/kitchen")
    assert run.code == 2 and "5 pages in a row failed" in run.said
    assert "/p/5" not in shop.paths


def test_nothing_leads_off_the_site(open_shop, collect, written, tmp_path):
    other, shop = open_shop({"/pan": product("Another shop's pan")}), open_shop({})
    (tmp_path / "private.html").write_text(product("A local file"))
    away = [
        f"{other.url}/pan",
        f"//{other.address}/pan",
        f"http://{shop.address}@{other.address}/pan",
        f"http://{other.address}\\@{shop.address}/pan",
        f"\t{other.url.upper()}/pan",
        (tmp_path / "private.html").as_uri(),
    ]
    hops = {f"/hop/{number}": redirect(url) for number, url in enumerate(away)}
    cards = [{"@type": "ListItem", "url": url} for url in away]
    entity = f'<!DOCTYPE urlset [<!ENTITY x SYSTEM "{other.url}/entity">]>'
    shop.pages |= hops | {
        "/robots.txt": f"Sitemap: {other.url}/map.xml\nSitemap: {shop.url}/maps.xml",
        "/maps.xml": sitemap(f"{other.url}/map.xml", f"{shop.url}/map.xml", index=True),
        "/map.xml": entity + sitemap(*away, "&x;", f"{shop.url}/mapped"),
        "/": listing(*away, *hops, "/based", "/refresh", "/pan", next=away[0])
        + json_ld({"@type": "ItemList", "itemListElement": cards}),
        "/based": f'<base href="{other.url}/">' + listing("pan", next="more"),
        "/refresh": f'<meta http-equiv="refresh" content="0; url={away[0]}">',
        "/pan": product("Pan", [0], link(away[0], "All reviews"), next=away[0]),
    }
    run = collect(shop.url)

    assert other.hits == []
    assert written("product") == ["Pan"]
    assert {*hops, "/based", "/refresh", "/mapped"} <= set(shop.paths)
    assert f"redirected off the site, to {other.address}" in run.said


def test_robots_txt_cannot_redirect_off_the_site(open_shop, collect):
    other = open_shop({})
    shop = open_shop({"/robots.txt": redirect(f"{other.url}/robots.txt"), "/pan": product("Pan")})
    run = collect(f"{shop.url}/pan")
    assert run.code == 2 and other.address in run.said
    assert other.hits == [] and shop.paths == ["/robots.txt"]


def test_sizes_and_redirects_are_bounded(open_shop, collect, written):
    large = product("Large").encode() + b" " * 20_000_000
    pages = {
        "/large": large,
        "/unmeasured": Answer(large, headers={"Content-Length": None}),
        "/packed": Answer(gzip.compress(large, 1), headers={"Content-Encoding": "gzip"}),
        "/map.xml.gz": gzip.compress(b" " * 53_000_000, 1),
        "/loop": redirect("/loop"),
        "/pan": product("Pan"),
    }
    shop = open_shop({"/kitchen": listing(*pages), **pages})
    run = collect(f"{shop.url}/kitchen")
    assert written("product") == ["Pan"]
    assert "and 3 more: too large" in run.said and "/loop: redirected in a loop" in run.said


@pytest.mark.parametrize(
    ("answer", "said"),
    [
        (redirect("/ap/signin?return=/p/pan"), "login"),
        (Answer(status=401), "login"),
        (Answer(status=403), "HTTP 403"),
        (LOGIN, "login"),
        (CAPTCHA, "captcha"),
        (Answer(CAPTCHA, 503), "captcha"),
    ],
    ids=["redirect", "401", "403", "form", "captcha", "captcha-503"],
)
def test_a_wall_stops_the_crawl(open_shop, collect, written, answer, said):
    shop = open_shop(
        {
            "/kitchen": listing("/p/pan", "/p/cup"),
            "/p/pan": product("Pan", next="/p/pan?page=2"),
            "/p/pan?page=2": answer,
        }
    )
    run = collect(f"{shop.url}/kitchen")
    assert run.code == 2
    assert said in run.said and "only the reviews so far" in run.said
    assert shop.paths == ["/robots.txt", "/kitchen", "/p/pan", "/p/pan?page=2"]
    assert written("product") == ["Pan"]


def test_a_login_box_or_a_guarded_form_is_no_wall(open_shop, collect, written):
    forms = '<form><input type=password></form><form><div class="g-recaptcha"></div></form>'
    shop = open_shop(
        {
            "/kitchen": listing("/p/new", "/p/pan", "/p/3", "/p/4") + forms,
            "/p/3": page(
                "Sold out", f'<script id="captcha-loader"></script><div hidden>{forms}</div>'
            ),
            "/p/4": Answer(page("Not found", forms), 404),
            "/p/new": product("New", [], forms),
            "/p/pan": product("Captcha pan", [0], forms),
        }
    )
    assert collect(f"{shop.url}/kitchen").code == 0
    assert written("product") == ["Captcha pan"]

"""Finding the products and their reviews."""

import gzip
import json
from datetime import date

import pytest

import plaudit
from tests.collect.shop import (
    REVIEWER,
    Answer,
    json_ld,
    link,
    listing,
    microdata,
    microdata_product,
    page,
    product,
    review,
    sitemap,
    wording,
)

JAPANESE = "とても<b>軽くて</b>使いやすい①。<br>髙い買い物でしたが満足です。"
HOSTILE = '=cmd|"/c calc"!A1 </review><script>alert(1)</script> \x1b[2J & ]]>'


@pytest.fixture
def shop(open_shop):
    japanese = microdata_product("急須", microdata(JAPANESE, 4, "満足", "2024年3月6日"))
    return open_shop(
        {
            "/kitchen": listing("/p/kettle", "/p/teapot", "/cart?add=1", next="/kitchen?page=2"),
            "/kitchen?page=2": listing("/p/kettle?utm_source=x#top", "/p/pan", "/kitchen/cups"),
            "/kitchen/cups": listing("/p/cup", "/p/gone", "/kitchen"),
            "/p/kettle": product(
                "Kettle", [0, 1], link("/p/kettle/reviews", "All reviews"), link("/p/sofa")
            ),
            "/p/kettle/reviews": product("Kettle", range(10), next="?page=2"),
            # This page does not say which product it is about, and links back to the first.
            "/p/kettle/reviews?page=2": [
                Answer(status=500),
                page(
                    "Page 2",
                    json_ld([review(wording("Kettle", 10), 4)]),
                    link("/p/kettle/reviews", "Next"),
                ),
            ],
            "/p/teapot": Answer(
                japanese.encode("cp932"), headers={"Content-Type": "text/html; charset=Shift_JIS"}
            ),
            "/p/pan": [Answer(status=429), product("Pan", range(12))],
            "/p/cup": page(
                "Cup", json_ld({"@type": "Product", "name": "Cup", "review": review(HOSTILE)})
            ),
            "/p/sofa": product("Sofa"),
        }
    )


@pytest.mark.parametrize("name", ["out.xml", "out.jsonl", "out.parquet"])
def test_a_category_gives_each_review_of_its_products_once(shop, collect, tmp_path, name):
    run = collect(f"{shop.url}/kitchen", output=name)

    assert run.code == 0, run.said
    reviews = plaudit.read(tmp_path / name)
    assert reviews["text"].to_list() == [
        *(wording("Kettle", number) for number in range(11)),
        "とても軽くて使いやすい①。\n髙い買い物でしたが満足です。",
        *(wording("Pan", number) for number in range(12)),
        HOSTILE,
    ]
    assert reviews["product"].to_list() == ["Kettle"] * 11 + ["急須"] + ["Pan"] * 12 + ["Cup"]
    assert reviews["stars"].to_list()[:4] == [5, 1, 4, 2]
    assert reviews.select("title", "stars", "date").row(11) == ("満足", 4, date(2024, 3, 6))
    assert REVIEWER not in str(reviews.rows())
    assert "/p/gone: HTTP 404" in run.said
    assert not {"/", "/login", "/about", "/cart?add=1", "/p/sofa"} & set(shop.paths)
    assert shop.paths.count("/p/kettle") == shop.paths.count("/p/kettle/reviews") == 1
    assert not list(tmp_path.glob("*.crawl*"))


def test_the_output_is_ready_for_report_and_train(shop, collect, tmp_path):
    collect(f"{shop.url}/kitchen", output="out.xml")

    assert '<root>\n  <review rating="5.0"' in (tmp_path / "out.xml").read_text("utf-8")
    reviews = plaudit.read(tmp_path / "out.xml")
    plaudit.report(reviews).save(tmp_path / "report.json")
    assert json.loads((tmp_path / "report.json").read_text("utf-8"))["reviews"] == 25
    scored = plaudit.predict([wording("Jug", 0), wording("Jug", 1)], model=plaudit.train(reviews))
    assert scored["sentiment"].to_list() == ["positive", "negative"]


@pytest.mark.parametrize("path", ["/", "/robots.txt", "/maps.xml"])
def test_sitemaps(open_shop, collect, written, path):
    shop = open_shop({"/": page("Welcome"), "/p/1": product("Pan"), "/p/2": product("Cup")})
    urls = sitemap(f"{shop.url}/p/1", f"{shop.url}/p/2")
    shop.pages |= {
        "/robots.txt": f"Sitemap: {shop.url}/maps.xml",
        "/maps.xml": sitemap(f"{shop.url}/a.xml.gz", f"{shop.url}/maps.xml", index=True),
        "/a.xml.gz": Answer(
            gzip.compress(urls.encode()), 200, {"Content-Type": "application/gzip"}
        ),
    }
    assert collect(shop.url + path).code == 0
    assert written("product") == ["Pan", "Cup"]


def test_a_link_to_the_next_product_is_not_a_page_of_reviews(open_shop, collect, written):
    shop = open_shop(
        {
            "/kitchen": listing("/p/pan", next="/kitchen?page=2"),
            "/kitchen?page=2": listing("/p/cup"),
            "/p/pan": product("Pan", next="/p/cup"),
            "/p/cup": product("Cup", next="/p/sofa"),
            "/p/sofa": product("Sofa"),
        }
    )
    collect(f"{shop.url}/kitchen")
    assert written("product") == ["Pan", "Cup"]


def test_paging_by_number_and_in_queries(open_shop, collect, written):
    numbers = "".join(link(f"?item=7&p={number}", number) for number in (1, 2, 3))
    pages = {f"/shop.php?item=7&p={n}": product("Pan", [n], numbers) for n in (1, 2, 3)}
    shop = open_shop({"/shop.php?list=1": listing("?item=7&p=1", "?list=1&sort=new"), **pages})
    collect(f"{shop.url}/shop.php?list=1")
    assert written() == [wording("Pan", number) for number in (1, 2, 3)]
    assert len(shop.paths) == 5


def test_a_list_that_repeats_for_ever_ends(open_shop, collect, written):
    shop = open_shop(
        {f"/pan?p={n}": product("Pan", [min(n, 1)], next=f"?p={n + 1}") for n in range(50)}
    )
    collect(f"{shop.url}/pan?p=0")
    assert len(written()) == 2
    assert len(shop.paths) < 8


def test_a_list_goes_on_past_products_already_seen(open_shop, collect, written):
    pages = {f"/all?p={n}": listing(f"/p/{n}", next=f"?p={n + 1}") for n in range(6)}
    pages |= {f"/p/{n}": product(f"Pan {n}") for n in range(6)}
    shop = open_shop({"/sale": listing(*(f"/p/{n}" for n in range(5))), **pages})
    collect(f"{shop.url}/sale", f"{shop.url}/all?p=0")
    assert len(written()) == 6


def test_a_profile_turns_ids_into_reviews(open_shop, collect, written, tmp_path):
    def voice(stars, day, text):
        return f"""<li class="voice"><b>{REVIEWER}</b><img alt="{stars}点"><time>{day}</time>
            <p>{text}<a class="more">続きを読む</a></p></li>"""

    def shift_jis(*parts):
        return ('<meta charset="Shift_JIS">' + page(*parts)).encode("cp932")

    shop = open_shop(
        {
            "/c/42": shift_jis("台所", f'<div class="item">{link("/i/1")}</div>', link("/i/2")),
            "/i/1": shift_jis("急須", '<a class="voices" href="/v?i=1">声</a>'),
            "/v?i=1": shift_jis(
                "声", voice(10, "24/03/05", "香りが良い。"), '<a class="on" href="?i=1&p=2">続</a>'
            ),
            "/v?i=1&p=2": shift_jis("声", voice(1, "24/04/06", "すぐ割れた。")),
        }
    )
    (tmp_path / "shop.toml").write_text(
        f"""url = "{shop.url}/c/{{id}}"
        products = ".item"
        reviews = "a.voices"
        next = "a.on"
        review = ".voice"
        text = "p"
        stars = "img::attr(alt)"
        scale = 10
        date = "time"
        date_order = "ymd"
        ignore = ".more"
        """
    )
    run = collect("42", "--profile", "shop.toml")

    assert run.code == 0, run.said
    assert written() == ["香りが良い。", "すぐ割れた。"]
    assert written("stars") == [5, 1]
    assert written("date") == ["2024-03-05", "2024-04-06"]
    assert written("product") == ["急須", "急須"]
    assert "/i/2" not in shop.paths


def test_no_reviews_is_an_error_that_says_what_to_try(open_shop, collect, tmp_path):
    shop = open_shop({"/kitchen": listing("/p/pan"), "/p/pan": product("Pan", [])})
    run = collect(f"{shop.url}/kitchen")
    assert run.code == 2
    assert "Found no reviews" in run.said and "--profile" in run.said
    assert not list(tmp_path.glob("out*"))


def test_an_address_that_cannot_be_read_leaves_nothing_behind(open_shop, collect, tmp_path):
    run = collect(f"{open_shop({}).url}/kitchn")
    assert run.code == 2
    assert "/kitchn: HTTP 404" in run.said and "no page could be read" in run.said
    assert not list(tmp_path.glob("out*"))


def test_a_category_with_reviews_of_its_own_is_still_a_category(open_shop, collect, written):
    store = json_ld({"@type": "Organization", "name": "Shop", "review": review("Fast delivery.")})
    cards = [
        {"@type": "Product", "name": "Pan", "url": "/p/pan", "review": review(wording("Pan", 0))},
        {"@type": "Product", "name": "Cup", "url": "/p/cup"},
    ]
    shop = open_shop(
        {
            "/kitchen": page("Kitchen", store, json_ld(cards)),
            "/p/pan": product("Pan", [0, 1], store),
            "/p/cup": product("Cup", [0], store),
        }
    )
    collect(f"{shop.url}/kitchen")
    assert written("product") == ["Shop", "Pan", "Pan", "Cup"]

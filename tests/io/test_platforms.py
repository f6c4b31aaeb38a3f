"""Exports in the layouts of many platforms. The headers are from memory, the rows model-written.

Each column is `header=kind`. A `>role` after it says which role it must get.
"""

import csv
from datetime import UTC, date, datetime, timedelta

import pytest

import plaudit
from plaudit.io.reading import open_reviews

ROWS = 12
STARS = [5, 1, 4, 2, 5, 3, 5, 4, 1, 5, 2, 4]
DAYS = [date(2024, 3, 2) + timedelta(9 * row) for row in range(ROWS)]
EPOCHS = [int(datetime(*day.timetuple()[:3], 9, tzinfo=UTC).timestamp()) for day in DAYS]


def each(text):
    return text.split("|")


def pairs(first, second, gap=" "):
    return [a + gap + b for a in each(first) for b in each(second)]


KINDS = {
    "en": pairs(
        "Works well.|Broke in a day.|Fine|Not for me,", "Fast post!|would not rebuy|I like it"
    ),
    "en2": pairs("The setup is slow|Too dear|Reports are thin|Needs an app", "to me.|so far.|now"),
    "zh": pairs("味道不错|等了很久|质量一般|很喜欢", "下次还来。|服务也好|不推荐！", "，"),
    "ja": pairs(
        "美味しかった|待たされた|普通でした|気に入った", "また行きます。|残念です|以上", "。"
    ),
    "head": pairs("Lovely|Poor|Decent|Odd", "little thing|quality|buy"),
    "jahead": pairs("最高の|残念な|普通の|意外な", "体験|買い物|時間", ""),
    "reply": pairs(
        "Dear customer, thank you for writing.|Hello, and thanks for the note.|Sorry!|Many thanks.",
        "We hope to see you again soon.|Our team will write to you today.|We take this seriously.",
    ),
    "zhreply": pairs(
        "亲爱的顾客|尊敬的客人|您好|亲", "感谢支持，欢迎再来。|抱歉，我们会改进。|谢谢惠顾。", "，"
    ),
    "jareply": pairs(
        "お客様|この度は|いつも|誠に",
        "ありがとうございます。|申し訳ございません。|感謝します。",
        "",
    ),
    "item": each("Handmade Ceramic Mug, 12 oz, Speckled Glaze, Gift for Her|Oak Shelf Set of Two")
    * 6,
    "place": each("Blue Door Cafe|Harbour Grill") * 6,
    "zhitem": each("老街火锅（中山路店）|山野茶馆") * 6,
    "jaitem": each("そば処 みやま|ホテル青葉") * 6,
    "about": ["A family kitchen by the quay, serving fish, salads and cakes since 1990."] * ROWS,
    "who": pairs("Ann|Bo|Cy|Di", "Lee|Ray|Fox"),
    "zhwho": pairs("小|大|阿|老", "鱼儿|白菜|星星", ""),
    "city": each("Leeds, United Kingdom|Austin, Texas|Perth, Australia") * 4,
    "choice": each("I saw an advert online|A friend told me about it") * 6,
    "id": [f"a{9100 + 7 * row}f" for row in range(ROWS)],
    "long": [7301122334455 + row for row in range(ROWS)],
    "row": list(range(1, ROWS + 1)),
    "url": [f"https://example.com/r/{row}" for row in range(ROWS)],
    "mail": [f"u{row}@example.com" for row in range(ROWS)],
    "few": [0, 2, 1, 0, 5, 3, 0, 1, 4, 0, 2, 1],
    "five": STARS[::-1],
    "avg": [4.3, 3.9] * 6,
    "bit": [1, 0, 0] * 4,
    "bool": each("true|false|true") * 4,
    "none": [""] * ROWS,
    "stars": STARS,
    "tens": [10 * stars for stars in STARS],
    "of10": [1 + 9 * (stars - 1) / 4 for stars in STARS],
    "nps": [[0, 2.5, 5, 7.5, 10][stars - 1] for stars in STARS],
    "percent": [f"{25 * (stars - 1)}%" for stars in STARS],
    "bubble": [f"ui_bubble_rating bubble_{stars}0" for stars in STARS],
    "sml": [f"sml-str{stars}0" for stars in STARS],
    "caps": [each("ONE|TWO|THREE|FOUR|FIVE")[stars - 1] for stars in STARS],
    "douban": [each("很差|较差|还行|推荐|力荐")[stars - 1] for stars in STARS],
    "starword": [f"{stars} stars" for stars in STARS],
    "jastars": [f"5つ星のうち{stars}.0" for stars in STARS],
    "likert": [
        each("Very dissatisfied|Dissatisfied|Neutral|Satisfied|Very satisfied")[stars - 1]
        for stars in STARS
    ],
    "01": [int(stars > 3) for stars in STARS],
    "12": [1 + (stars > 3) for stars in STARS],
    "04": [4 * (stars > 3) for stars in STARS],
    "posneg": ["positive" if stars > 3 else "negative" for stars in STARS],
    "goodbad": ["Good" if stars > 3 else "Bad" for stars in STARS],
    "yesno": ["yes" if stars > 3 else "no" for stars in STARS],
    "haoping": ["好评" if stars > 3 else "差评" for stars in STARS],
    "iso": [f"{day}T09:00:00.000Z" for day in DAYS],
    "later": [f"{day + timedelta(3)} 10:00:00" for day in DAYS],
    "month": [f"{day:%B %Y}" for day in DAYS],
    "us": [f"{day.month}/{day.day}/{day.year} 9:00 AM" for day in DAYS],
    "uk": [f"{day:%d/%m/%y}" for day in DAYS],
    "spelled": [f"{day:%B} {day.day}, {day.year}" for day in DAYS],
    "unix": [f"{day:%a %b %d} 09:00:00 PDT {day.year}" for day in DAYS],
    "epoch": EPOCHS,
    "millis": [1000 * epoch for epoch in EPOCHS],
    "cjk": [f"{day.year}年{day.month}月{day.day}日" for day in DAYS],
    "posted": [f"投稿日：{day:%Y/%m/%d}" for day in DAYS],
    "visit": [f"{day:%Y/%m}訪問" for day in DAYS],
    "ago": each("a week ago|2 months ago|3 days ago") * 4,
}

EXPORTS = {
    "etsy": """reviewer=who; date_reviewed=us>date; star_rating=stars>stars; message=en>text;
        order_id=long""",
    "yelp": """review_id=id; user_id=id; business_id=id>product; stars=stars>stars; useful=few;
        funny=few; cool=few; text=en>text; date=iso>date""",
    "tripadvisor": """Hotel Name=place>product; Reviewer=who; Reviewer Location=city;
        Contributions=few; Date of stay=month; Bubble Rating=bubble>stars;
        Review Title=head>title; Review=en>text; Written=spelled>date; Trip type=choice;
        Management Response=reply""",
    "tripadvisor api": """id=long; lang=none; publishedDate=iso>date; rating=stars>stars;
        helpfulVotes=few; text=en>text; title=head>title; travelDate=month; user/name=who;
        ownerResponse/text=reply; ownerResponse/publishedDate=later;
        placeInfo/name=place>product; placeInfo/rating=avg; subratings/0/value=five""",
    "google maps outscraper": """query=place; name=place>product; place_id=id; rating=avg;
        reviews=few; author_title=who; review_text=en>text; owner_answer=reply;
        owner_answer_timestamp=epoch; review_link=url; review_rating=stars>stars;
        review_timestamp=epoch; review_datetime_utc=us>date; review_likes=few""",
    "google maps apify": """title=place>product; totalScore=avg; reviewsCount=few; name=who;
        text=en>text; textTranslated=none; publishAt=ago; publishedAtDate=iso>date;
        likesCount=few; stars=stars>stars; rating=none; responseFromOwnerText=reply;
        description=about""",
    "google business": """reviewId=id; reviewer.displayName=who; starRating=caps>stars;
        comment=en>text; createTime=iso>date; updateTime=later; reviewReply.comment=reply""",
    "shopee": """orderid=long; itemid=long; cmtid=long; ctime=epoch>date; rating=01>label;
        userid=long; comment=en>text; rating_star=stars>stars; author_username=who;
        like_count=few; product_name=item>product; ItemRatingReply=reply""",
    "yotpo": """Review ID=long; Review Type=choice; Review Creation Date=iso>date;
        Review Score=stars>stars; Review Title=head>title; Review Content=en>text;
        Sentiment Score=avg; Thumbs Up=few; Thumbs Down=few; Reviewer Display Name=who;
        Product Title=item>product; Product Description=about; Comment Content=reply;
        Comment Date=later; Published=bool""",
    "okendo": """name=who; body=en>text; handle=id; productId=long; rating=stars>stars; sku=id;
        dateCreated=iso>date; email=mail; isApproved=bool; isVerifiedBuyer=bool; reply=reply;
        replyDateCreated=later; title=head>title; upvotes=few; productName=item>product""",
    "loox": """id=id; status=none; rating=stars>stars; email=mail; img=url; nickname=who;
        full_name=who; review=en>text; date=iso>date; productId=long>product; replied_at=later;
        reply=reply""",
    "woocommerce": """comment_ID=row; comment_post_ID=long; product_title=item>product;
        comment_author=who; comment_author_email=mail; comment_date=iso>date;
        comment_content=en>text; comment_approved=bit; comment_parent=bit; rating=stars>stars""",
    "magento": """nickname=who; title=head>title; detail=en>text; sku=id>product;
        rating_summary=percent>stars; created_at=iso>date""",
    "g2": """Reviewer Job Title=who; Company Size=choice; Product Name=place>product;
        Review Title=head>title; Star Rating=stars>stars; What do you like best?=en>text;
        What do you dislike?=en2>more; Submitted At=spelled>date; Official Response=reply""",
    "glassdoor": """firm=place>product; date_review=iso>date; job_title=who; location=city;
        overall_rating=stars>stars; work_life_balance=five; headline=head>title; pros=en>text;
        cons=en2>more""",
    "zendesk": """Ticket ID=long; Requester=who; Assignee=who; Ticket Subject=head>title;
        Satisfaction=goodbad>label; Comment=en>text; Survey Date=iso>date; Ticket Created=later""",
    "appfollow": """Date=iso>date; App Name=place>product; Country=city; Version=avg; Author=who;
        Rating=stars>stars; Title=head>title; Review=en>text; Translated title=none;
        Translated review=en2; Reply Date=later; Developer Reply=reply; Tags=none; Notes=none""",
    "google-play-scraper": """reviewId=id; userName=who; userImage=url; content=en>text;
        score=stars>stars; thumbsUpCount=few; reviewCreatedVersion=avg; at=iso>date;
        replyContent=reply; repliedAt=later; appVersion=avg""",
    "app-store-scraper": """date=iso>date; review=en>text; rating=stars>stars; isEdited=bool;
        userName=who; title=head>title; developerResponse=reply""",
    "airbnb": """listing_id=long>product; id=long; date=iso>date; reviewer_id=long;
        reviewer_name=who; comments=en>text""",
    "amazon food": """Id=row; ProductId=id>product; UserId=id; ProfileName=who;
        HelpfulnessNumerator=few; HelpfulnessDenominator=five; Score=stars>stars;
        Time=epoch>date; Summary=head>title; Text=en>text""",
    "amazon us": """marketplace=none; customer_id=long; review_id=id; product_id=id;
        product_parent=long; product_title=item>product; product_category=place;
        star_rating=stars>stars; helpful_votes=few; total_votes=few; vine=yesno;
        verified_purchase=yesno; review_headline=head>title; review_body=en>text;
        review_date=iso>date""",
    "datafiniti": """id=id; dateAdded=later; name=item>product; asins=id; brand=place;
        categories=about; reviews.date=iso>date; reviews.dateSeen=later; reviews.numHelpful=few;
        reviews.rating=stars>stars; reviews.sourceURLs=url; reviews.text=en>text;
        reviews.title=head>title; reviews.username=who""",
    "clothing": """=row; Clothing ID=long>product; Age=tens; Title=head>title;
        Review Text=en>text; Rating=stars>stars; Recommended IND=01>label;
        Positive Feedback Count=few; Class Name=place""",
    "alexa": """rating=stars>stars; date=uk>date; variation=place>product;
        verified_reviews=en>text; feedback=bit""",
    "drugs": """uniqueID=long; drugName=place>product; condition=choice; review=en>text;
        rating=of10>stars; date=spelled>date; usefulCount=few""",
    "hotels 515k": """Hotel_Address=about; Review_Date=us>date; Average_Score=avg;
        Hotel_Name=place>product; Reviewer_Nationality=city; Positive_Review=en>text;
        Review_Total_Negative_Word_Counts=few; Negative_Review=en2>more;
        Reviewer_Score=of10>stars""",
    "skytrax": """Airline Name=place>product; Overall_Rating=of10>stars; Review_Title=head>title;
        Review Date=spelled>date; Verified=bool; Review=en>text; Date Flown=month;
        Seat Comfort=five; Recommended=yesno>label""",
    "flipkart": """product_name=item>product; product_price=tens; Rate=stars>stars;
        Summary=head>title; Review=en>text; Sentiment=posneg>label""",
    "restaurant": "Review=en>text; Liked=01>label",
    "mcdonalds": """store_name=place>product; store_address=about; rating_count=few;
        review_time=ago>?; review=en>text; rating=starword>stars""",
    "typeform": """#=id; How satisfied are you with our service?=likert>stars;
        Where did you hear of us?=choice; Anything else you would like to tell us?=en>text;
        Start Date (UTC)=later; Submit Date (UTC)=iso>date""",
    "delighted": """Response ID=long; Name=who; Email=mail; NPS=nps>stars; Comment=en>text;
        Response Timestamp=iso>date; Notes=reply""",
    "survey": "Respondent=who; Score=stars>stars; Response=en>text",
    "german": "Kunde=who; Sterne=stars>stars; Erfahrungsbericht=en>text; Datum=uk>date",
    "french": "Client=who; Note=stars>stars; Commentaire=en>text; Réponse=reply",
    "spanish": "Cantidad=few; Puntuación=stars>stars; Opinión=en>text; Respuesta=reply",
    "hotjar": "Number=row; Date Submitted=iso>date; Emotion (1-5)=stars>stars; Message=en>text",
    "seller feedback": "Rating=stars>stars; Comments=en>text; Item as Described=yesno",
    "browser scraper": """a-profile-name=who; a-icon-alt=starword>stars;
        a-size-base=spelled>date; a-size-base 2=en>text""",
    "booking zh": "点评日期=iso>date; 好评=zh>text; 差评=zh>more; 点评分数=of10>stars",
    "booking ja": """ポジティブなクチコミ=ja>text; ネガティブなクチコミ=ja>more;
        クチコミスコア=of10>stars""",
    "taobao seller": "评价=haoping>label; 评价内容=zh>text; 描述相符=stars>stars",
    "unknown": "foo=id; bar=en>text; baz=stars>stars; qux=iso>date",
    "dianping": """店铺名称=zhitem>product; 用户名=zhwho; 用户等级=five; 总评分=sml>stars;
        口味=five; 环境=five; 服务=five; 人均=tens; 推荐菜=zhwho; 评论内容=zh>text;
        评论时间=iso>date; 商家回应=zhreply""",
    "dianping en": """userId=long; restId=long; rating=stars>stars; rating_env=five;
        rating_flavor=five; rating_service=five; timestamp=millis>date; comment=zh>text""",
    "meituan": """userName=zhwho; avgPrice=tens; comment=zh>text; merchantComment=zhreply;
        commentTime=millis>date; replyCnt=few; zanCnt=few; userLevel=five; star=tens>stars;
        menu=zhitem""",
    "meituan merchant": """评价时间=iso>date; 门店名称=zhitem>product; 商家评分=stars>stars;
        口味评分=five; 包装评分=five; 配送评分=five; 评价内容=zh>text; 商家回复内容=zhreply;
        下单时间=later""",
    "pinduoduo": """订单编号=long; 商品ID=long; 商品名称=zhitem>product; 买家昵称=zhwho;
        描述相符=five; 评价星级=stars>stars; 用户评价=zh>text; 追加评价=none>more;
        评价时间=cjk>date; 回复=zhreply""",
    "tmall": """displayUserNick=zhwho; auctionSku=zhitem>product; rateContent=zh>text;
        rateDate=iso>date; reply=zhreply""",
    "jd tool": """会员=zhwho; 级别=none; 评价类型=haoping>label; 评价=zh>text; 时间=iso>date;
        点赞数=few; 评论数=bit""",
    "douban": """电影名=zhitem>product; 评论人=zhwho; 推荐程度=douban>stars; 短评=zh>text;
        有用数=few; 发表时间=iso>date""",
    "douban kaggle": """ID=row; Movie_Name_CN=zhitem>product; Crawl_Date=later; Number=row;
        Username=zhwho; Date=iso>date; Star=stars>stars; Comment=zh>text; Like=bit""",
    "autohome": """车型=zhitem>product; 发表日期=cjk>date; 最满意=zh>text; 最不满意=zh>more;
        空间=five; 综合评分=stars>stars""",
    "shopping": "cat=zhitem; label=01>label; review=zh>text",
    "chnsenticorp": "qid=row; label=01>label; text_a=zh>text",
    "tabelog": """店名=jaitem>product; レビュアー=who; 訪問時期=visit; 総合点=stars>stars;
        料理・味=five; サービス=five; 口コミタイトル=jahead>title; 口コミ本文=ja>text;
        投稿日=posted>date; いいね数=few""",
    "jalan": """宿名=jaitem>product; 投稿者=who; 宿泊時期=visit; 投稿日=cjk>date; 部屋=five;
        総合=stars>stars; プラン名=jareply; タイトル=jahead>title; クチコミ=ja>text;
        宿からの返信=jareply""",
    "rakuten travel": """施設名=jaitem>product; ユーザ投稿本文=ja>text; 投稿日時=iso>date;
        評価1(立地)=five; 評価7(総合)=stars>stars; 施設回答本文=jareply""",
    "kakaku": """製品名=jaitem>product; 投稿者名=who; 満足度=stars>stars; デザイン=five;
        投稿日時=cjk>date; レビュータイトル=jahead>title; レビュー内容=ja>text; 参考になった=few""",
    "yahoo shopping": """評価日=posted>date; 評価点数=stars>stars; 商品名=jaitem>product;
        商品コード=id; 注文ID=id; コメントタイトル=jahead>title; コメント内容=ja>text;
        ストアからのコメント=jareply""",
    "amazon jp": "名前=who; 星=jastars>stars; 件名=jahead>title; 日付=cjk>date; 本文=ja>text",
    "japanese survey": """タイムスタンプ=iso>date; 当店の満足度を教えてください=stars>stars;
        ご意見・ご感想をご自由にお書きください=ja>text""",
    "amazon polarity": "=12>label; =head>title; =en>text",
    "yelp full": "=stars>stars; =en>text",
    "sentiment140": "=04>label; =long; =unix>date; =who; =en>text",
    "labelled sentences": "=en>text; =01>label",
    "labelled words": "=posneg>label; =ja>text",
}


@pytest.mark.parametrize("name", EXPORTS)
def test_export(name, tmp_path):
    columns = []
    for column in EXPORTS[name].split(";"):
        header, _, rest = column.strip().partition("=")
        kind, _, role = rest.partition(">")
        columns.append((header, KINDS[kind], role))
    path = tmp_path / "export.csv"
    with path.open("w", encoding="utf-8", newline="") as file:
        if any(header for header, _, _ in columns):
            csv.writer(file).writerow(header for header, _, _ in columns)
        csv.writer(file).writerows(zip(*(cells for _, cells, _ in columns), strict=True))

    named = [(role, header or f"column_{at}") for at, (header, _, role) in enumerate(columns, 1)]
    expected = {role: header for role, header in named if role not in ("", "more", "?")}
    chosen = {role: c for role, c in open_reviews(path).columns.items() if ("?", c) not in named}
    assert chosen == expected
    reviews = plaudit.read(path)
    parts = [cells for _, cells, role in columns if role in ("text", "more")]
    assert reviews["text"].to_list() == [
        "\n".join(filter(None, p)) for p in zip(*parts, strict=True)
    ]
    if "stars" in expected:
        assert reviews["stars"].to_list() == STARS
    if "label" in expected:
        assert reviews["label"].to_list() == KINDS["01"]
    if "date" in expected:
        assert reviews["date"].to_list() == DAYS

"""What tables of clicks and of content call a page and its title, folded, the likeliest name first."""

PAGE_COLUMNS = """pagelocation requesturi clientrequesturi pageurl currenturl requesturl url uri
    requestpath clientrequestpath pagepath csuristem csuri path page urlpath urloriginal uripath pathname
    documenturi contextpageurl contextpagepath location pageid pagename itemid item productid seite
    página pagina ページ ページurl ページパス"""
TITLE_COLUMNS = "pagetitle title titel titre título ページタイトル タイトル"

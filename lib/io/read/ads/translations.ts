// Column names in other languages than English, as Google Ads, Microsoft Advertising, Search Console, Meta and
// shops write them. The order is German, French, Spanish, Italian, Portuguese, Dutch, Polish, Turkish, Russian,
// Swedish, Indonesian, Japanese, Chinese and Korean. A name is listed once, without any number that follows it.

/** Names are separated by `|` and by line ends. */
export const TRANSLATIONS = {
  query: `
    Suchbegriff|Suchbegriffe|Suchanfrage|Suchanfragen|Suchabfrage|Häufigste Suchanfragen
    Terme de recherche|Termes de recherche|Requête de recherche|Requête|Requêtes
    Requêtes les plus fréquentes
    Término de búsqueda|Términos de búsqueda|Consulta de búsqueda|Consulta|Consultas
    Consultas principales
    Termine di ricerca|Termini di ricerca|Query di ricerca|Query più frequenti|Query principali
    Termo de pesquisa|Termos de pesquisa|Consulta de pesquisa|Top consultas|Principais consultas
    Consultas principais
    Zoekterm|Zoektermen|Zoekopdracht|Zoekopdrachten|Zoekquery|Populairste zoekopdrachten
    Meest uitgevoerde zoekopdrachten
    Wyszukiwane hasło|Wyszukiwane hasła|Zapytanie|Zapytania|Najczęstsze zapytania
    Najpopularniejsze zapytania
    Arama terimi|Arama terimleri|Arama sorgusu|Sorgu|Sorgular|En çok yapılan sorgular|En popüler sorgular
    Поисковый запрос|Поисковые запросы|Запрос|Запросы|Популярные запросы
    Sökterm|Söktermer|Sökfråga|Sökfrågor|Vanligaste sökfrågorna|Vanligaste frågorna
    Istilah penelusuran|Istilah pencarian|Kueri penelusuran|Kueri|Kueri teratas
    検索語句|検索クエリ|クエリ|上位のクエリ
    搜索字词|搜索词|搜索查询|查询|热门查询|搜尋字詞|搜尋查詢|查詢|熱門查詢|熱門查詢項目
    검색어|인기 검색어|상위 검색어|검색 쿼리`,
  keyword: `
    Keyword für Suchnetzwerk|Schlüsselwort
    Mot clé|Mots clés|Mot clé pour le Réseau de Recherche
    Palabra clave|Palabras clave|Palabra clave de búsqueda
    Parola chiave|Parole chiave|Parola chiave per la rete di ricerca
    Palavra-chave|Palavras-chave|Palavra-chave de pesquisa|Palavra-chave da rede de pesquisa
    Zoekwoord|Zoekwoorden|Trefwoord
    Słowo kluczowe|Słowa kluczowe|Słowo kluczowe w sieci wyszukiwania
    Anahtar kelime|Anahtar kelimeler|Arama anahtar kelimesi
    Ключевое слово|Ключевые слова|Ключевое слово в поисковой сети|Ключевая фраза
    Sökord|Nyckelord
    Kata kunci|Kata kunci penelusuran
    キーワード|検索キーワード
    关键字|关键词|搜索关键字|搜索广告关键字|關鍵字|搜尋關鍵字
    키워드|검색 키워드`,
  title: `
    Anzeigentitel|Langer Anzeigentitel|Kurzer Anzeigentitel|Titel|Überschrift|Produkttitel
    Titre|Titre long|Titre court|Titre de l'annonce|Titre du produit
    Título|Título largo|Título corto|Título del anuncio|Título del producto|Encabezado
    Titolo|Titolo lungo|Titolo breve|Titolo annuncio|Titolo dell'annuncio|Titolo del prodotto
    Título longo|Título curto|Título do anúncio|Título do produto
    Kop|Lange kop|Korte kop|Advertentietitel|Kopregel|Producttitel
    Nagłówek|Długi nagłówek|Krótki nagłówek|Tytuł|Tytuł reklamy|Tytuł produktu
    Başlık|Uzun başlık|Kısa başlık|Reklam başlığı|Ürün başlığı
    Заголовок|Длинный заголовок|Короткий заголовок|Заголовок объявления
    Rubrik|Lång rubrik|Kort rubrik|Annonsrubrik
    Judul|Judul panjang|Judul pendek|Judul iklan|Judul produk
    広告見出し|見出し|長い広告見出し|短い広告見出し|タイトル|広告タイトル|商品タイトル
    标题|长标题|短标题|广告标题|商品标题|標題|廣告標題|長標題|長版廣告標題|產品標題
    광고 제목|긴 광고 제목|짧은 광고 제목|제목|제품 제목`,
  description: `
    Beschreibung|Textzeile|Beschreibungszeile|Kurzbeschreibung|Anzeigentext|Anzeigenbeschreibung
    Primärer Text
    Ligne de description|Description courte|Texte principal|Texte de l'annonce|Corps
    Descripción|Línea de descripción|Descripción corta|Texto principal|Texto del anuncio|Cuerpo
    Descrizione|Riga descrittiva|Breve descrizione|Descrizione breve|Testo principale|Testo dell'annuncio
    Descrição|Linha de descrição|Descrição curta|Descrição breve|Texto do anúncio|Corpo
    Beschrijving|Beschrijvingsregel|Korte beschrijving|Omschrijving|Korte omschrijving|Primaire tekst
    Advertentietekst
    Opis|Tekst reklamy|Wiersz tekstu|Krótki opis|Tekst podstawowy|Tekst główny
    Açıklama|Açıklama satırı|Kısa açıklama|Ana metin|Birincil metin|Reklam metni
    Описание|Строка описания|Краткое описание|Короткое описание|Основной текст|Текст объявления
    Beskrivning|Beskrivningsrad|Kort beskrivning|Primär text|Annonstext|Brödtext
    Deskripsi|Baris deskripsi|Deskripsi singkat|Deskripsi pendek|Teks utama|Teks iklan
    説明文|説明|説明行|簡単な説明|短い説明|本文|メインテキスト|広告文
    广告内容描述|描述|说明|简短描述|正文|主要文本|說明|說明行|簡短說明|簡短內容說明|內文|主要文字
    설명|내용 입력란|짧은 설명|요약 설명|본문|기본 문구|광고 문구`,
  url: `
    Finale URL|Finale mobile URL|Angezeigte URL|Anzeige-URL|Ziel-URL|Endgültige URL|Zielseite
    Die häufigsten Seiten|Häufigste Seiten|Externe URL
    URL finale|URL finale mobile|URL à afficher|URL de destination|Page de destination
    Page de destination finale|Lien|Pages les plus populaires|URL externe
    URL final|URL final móvil|URL visible|URL de destino|Página de destino|Enlace|Vínculo
    Páginas principales|URL externa
    URL finale per dispositivi mobili|URL di visualizzazione|URL di destinazione|Pagina di destinazione
    Pagine principali|URL esterno
    URL final para dispositivos móveis|URL de visualização|Páginas principais
    Uiteindelijke URL|Uiteindelijke mobiele URL|Zichtbare URL|Bestemmings-URL|Bestemmingspagina
    Landingspagina|Toppagina's|Populairste pagina's
    Końcowy adres URL|Końcowy URL|Wyświetlany adres URL|Wyświetlany URL|Docelowy adres URL
    Strona docelowa|Najpopularniejsze strony
    Nihai URL|Mobil nihai URL|Görünen URL|Hedef URL|Açılış sayfası|Bağlantı|En alakalı sayfalar
    En çok tıklanan sayfalar
    Конечный URL|Конечный мобильный URL|Отображаемый URL|Целевой URL|Целевая страница|Ссылка
    Популярные страницы
    Slutlig webbadress|Slutlig URL|Visningsadress|Måladress|Målsida|Landningssida|Länk
    Populäraste sidorna
    URL final seluler|URL tampilan|URL tujuan|Halaman landing|Tautan|Halaman teratas
    最終ページ URL|モバイルの最終ページ URL|表示 URL|リンク先 URL|ランディング ページ|リンク|上位のページ
    最终到达网址|显示网址|目标网址|着陆页|链接|排名靠前的网页|热门网页|最終到達網址|顯示網址|到達網頁
    連結|熱門網頁
    최종 URL|최종 도착 URL|모바일 최종 URL|표시 URL|도착 URL|방문 페이지|링크|인기 페이지`,
  name: `
    Produktname
    Nom|Nom du produit
    Nombre|Nombre del producto
    Nome|Nome prodotto|Nome del prodotto
    Nome do produto
    Naam|Productnaam
    Nazwa|Nazwa produktu
    İsim|Ürün adı
    Имя|Название|Название товара|Наименование
    Namn|Produktnamn
    Nama|Nama produk
    名前|商品名
    名称|商品名称|产品名称|名稱|商品名稱|產品名稱
    이름|상품명|상품 이름|제품 이름|제품명`,
  advertiser: `
    Werbetreibender|Name des Werbetreibenden|Marke|Marken|Seitenname|Anbieter
    Annonceur|Nom de l'annonceur|Marque|Marques|Nom de la Page|Fournisseur
    Anunciante|Nombre del anunciante|Marca|Marcas|Nombre de la página|Proveedor
    Inserzionista|Nome dell'inserzionista|Marchio|Marchi|Nome della Pagina|Venditore
    Nome do anunciante|Nome da Página|Fornecedor
    Adverteerder|Naam adverteerder|Merk|Merken|Paginanaam|Verkoper
    Reklamodawca|Nazwa reklamodawcy|Marka|Marki|Nazwa strony
    Reklamveren|Reklamveren adı|Markalar|Sayfa adı|Satıcı
    Рекламодатель|Бренд|Бренды|Марка|Название Страницы
    Annonsör|Varumärke|Varumärken|Sidnamn|Säljare
    Pengiklan|Nama pengiklan|Merek|Nama Halaman
    広告主|広告主名|ブランド|ブランド名|ページ名|販売元
    广告主|广告客户|品牌|公共主页名称|厂商|廣告主|廣告客戶|粉絲專頁名稱|廠商
    광고주|광고주 이름|브랜드|페이지 이름|공급업체`,
  id: `
    Anzeigen-ID|Werbeanzeigen-ID|Artikel-ID|Produkt-ID|Artikelnummer
    ID de l'annonce|ID de la publicité|ID du mot clé|ID de l'article|ID de l'élément|Identifiant|UGS
    ID del anuncio|ID de anuncio|Identificador del anuncio|ID de palabra clave|ID de artículo
    ID de producto
    ID annuncio|ID inserzione|ID parola chiave|ID articolo|ID prodotto
    ID do anúncio|Identificação do anúncio|ID da palavra-chave|ID do item|ID do produto
    Advertentie-ID|Zoekwoord-ID
    Identyfikator|Identyfikator reklamy|Identyfikator słowa kluczowego|Identyfikator produktu
    Kimlik|Reklam kimliği|Reklam kodu|Anahtar kelime kimliği|Öğe kimliği|Ürün kimliği|Stok kodu (SKU)
    Stok kodu
    Идентификатор|Идентификатор объявления|ID объявления|Идентификатор ключевого слова
    Идентификатор товара|Идентификатор позиции|Артикул
    Annons-id|Sökords-id|Objekt-id|Artikelnr
    ID iklan|ID kata kunci|ID item|ID produk
    広告 ID|キーワード ID|アイテム ID|商品 ID|商品アイテム ID|商品コード
    广告 ID|广告编号|关键字 ID|产品 ID|廣告 ID|廣告編號|關鍵字 ID|項目 ID|產品 ID|貨號
    아이디|광고 ID|키워드 ID|항목 ID|상품 ID|제품 ID`,
  category: `
    Kategorie|Kategorien|Produktkategorie|Google-Produktkategorie|Produkttyp
    Catégorie|Catégorie de produits|Catégorie de produit|Type de produit
    Categoría|Categorías|Categoría de producto|Tipo de producto
    Categoria di prodotto|Categoria prodotto|Tipo di prodotto
    Categoria do produto|Tipo de produto
    Categorieën|Productcategorie
    Kategoria|Kategoria produktu|Typ produktu
    Kategori|Kategoriler|Ürün kategorisi|Ürün türü
    Категория|Категории|Категория товара|Тип товара
    Kategorier|Produktkategori
    Kategori produk|Jenis produk
    カテゴリ|カテゴリー|商品カテゴリ|商品カテゴリー
    类别|分类|商品类别|产品类别|产品类型|類別|分類|產品類別|產品類型
    카테고리|상품 카테고리|제품 카테고리|상품 유형`,
  count: `
    Impressionen|Durchschnittl. Suchanfragen pro Monat|Durchschnittliche Suchanfragen pro Monat
    Suchvolumen
    Nombre moyen de recherches mensuelles|Nombre moy. de recherches mensuelles|Volume de recherche
    Impresiones|Promedio de búsquedas mensuales|Volumen de búsqueda|Volumen de búsquedas
    Impressioni|Impression|Media delle ricerche mensili|Volume di ricerca
    Impressões|Média de pesquisas mensais|Volume de pesquisa
    Vertoningen|Vert.|Vertoning|Weergaven|Gem. maandelijkse zoekopdrachten|Zoekvolume
    Wyświetlenia|Wyświetl.|Wyśw.|Śr. liczba wyszukiwań miesięcznie|Średnia liczba wyszukiwań miesięcznie
    Liczba wyszukiwań
    Gösterimler|Gösterim|Göstr.|Gösterim sayısı|Ort. aylık arama sayısı|Ortalama aylık arama sayısı
    Arama hacmi
    Показы|Среднее число запросов в месяц|Ср. число запросов в месяц
    Exponeringar|Exp.|Visningar|Visn.|Genomsnittligt antal sökningar per månad|Sökvolym
    Tayangan|Tayangan iklan|Impresi|Penelusuran bulanan rata-rata|Rata-rata penelusuran bulanan
    Volume penelusuran
    表示回数|インプレッション|インプレッション数|月間平均検索ボリューム|検索ボリューム
    展示次数|展示|展示量|平均每月搜索量|搜索量|曝光|曝光次數|曝光數|平均每月搜尋量|搜尋量
    노출수|노출|월간 평균 검색량|월평균 검색량|검색량`,
  /** Figures that a totals row adds up. */
  metric: `
    Klicks|Kosten|Ausgaben|Abschlüsse|Ausgegebener Betrag|Link-Klicks
    Clics|Coût|Dépenses|Montant dépensé|Clics sur un lien
    Coste|Costo|Gasto|Conversiones|Importe gastado|Clics en el enlace
    Clic|Spesa|Conversioni|Importo speso|Clic sul link
    Cliques|Custo|Conversões|Valor usado|Valor gasto|Montante gasto|Cliques no link
    Klikken|Aantal klikken|Uitgaven|Conversies|Besteed bedrag
    Kliknięcia|Koszt|Konwersje|Wydana kwota|Kliknięcia linku
    Tıklamalar|Tıklama|Maliyet|Dönüşümler|Harcanan tutar
    Клики|Расходы|Стоимость|Конверсии|Сумма затрат|Потраченная сумма
    Klick|Kostnad|Konverteringar|Spenderat belopp
    Klik|Biaya|Konversi|Jumlah yang dibelanjakan|Klik tautan
    クリック数|費用|コンバージョン|消化金額|リンクのクリック
    点击次数|费用|转化次数|已花费金额|花费金额|點擊|點擊次數|轉換|轉換次數|花費金額
    클릭수|비용|전환수|전환|지출 금액|링크 클릭`,
  /** What is never an ad's text, though it holds words: names of campaigns and ads, match types, paths. */
  structure: `
    Kampagne|Kampagnenname|Anzeigengruppe|Name der Anzeigengruppe|Name der Anzeige|Name der Werbeanzeige
    Anzeigenname|Keyword-Option|Übereinstimmungstyp|Pfad|Kontoname
    Campagne|Nom de la campagne|Groupe d'annonces|Nom de l'ensemble de publicités|Nom de la publicité
    Type de correspondance|Chemin|Nom du compte
    Campaña|Nombre de la campaña|Grupo de anuncios|Nombre del conjunto de anuncios|Nombre del anuncio
    Tipo de concordancia|Ruta|Ruta de acceso|Nombre de la cuenta
    Campagna|Nome della campagna|Nome campagna|Gruppo di annunci|Nome del gruppo di inserzioni
    Nome dell'inserzione|Tipo di corrispondenza|Percorso|Nome account
    Campanha|Nome da campanha|Grupo de anúncios|Nome do conjunto de anúncios|Nome do anúncio|Tipo de corresp.
    Tipo de correspondência|Caminho|Nome da conta
    Campagnenaam|Advertentiegroep|Naam advertentieset|Advertentienaam|Zoektype|Accountnaam
    Kampania|Nazwa kampanii|Grupa reklam|Nazwa zestawu reklam|Nazwa reklamy|Typ dopasowania|Ścieżka
    Nazwa konta
    Kampanya|Kampanya adı|Reklam grubu|Reklam seti adı|Reklam adı|Eşleme türü|Hesap adı
    Кампания|Название кампании|Группа объявлений|Название группы объявлений|Название объявления
    Тип соответствия|Путь|Название аккаунта
    Kampanj|Kampanjnamn|Annonsgrupp|Namn på annonsuppsättning|Annonsnamn|Matchningstyp|Sökväg|Kontonamn
    Kampanye|Nama kampanye|Grup iklan|Nama set iklan|Nama iklan|Jenis pencocokan|Jalur|Nama akun
    キャンペーン|キャンペーン名|広告グループ|広告グループ名|広告セット名|広告セットの名前|広告名
    広告の名前|マッチタイプ|パス|アカウント名
    广告系列|广告系列名称|广告组|广告组名称|广告名称|匹配类型|路径|廣告活動|行銷活動名稱|廣告群組
    廣告組合名稱|廣告名稱|比對類型|路徑
    캠페인|캠페인 이름|광고그룹|광고 세트 이름|광고 이름|검색 유형|경로|계정 이름`,
  /** The word that starts a totals row. */
  total: `
    Gesamt|Summe|Insgesamt|Gesamtergebnis
    Total général
    Totale|Totale complessivo
    Total geral
    Totaal|Eindtotaal
    Łącznie|Razem|Suma|Ogółem
    Toplam|Genel toplam
    Итого|Всего|Общий итог
    Totalt|Summa|Totalsumma
    合計|総計
    总计|合计|總計
    전체|총계|합계`,
  /** What follows that word in Google Ads, after a colon or in brackets. */
  totalOf: `
    Konto|Suchbegriffe|Andere Suchbegriffe|Sonstige Suchbegriffe|Kampagnen|Kampagne|Anzeigengruppen
    Anzeigen|Gefilterte Keywords|Gefilterte Kampagnen|Gefilterte Suchbegriffe|Suchnetzwerk
    Displaynetzwerk
    Compte|Termes de recherche|Autres termes de recherche|Campagnes|Campagne|Groupes d'annonces|Annonces
    Mots clés|Mots clés filtrés|Campagnes filtrées|Réseau de Recherche
    Cuenta|Términos de búsqueda|Otros términos de búsqueda|Campañas|Campaña|Grupos de anuncios|Anuncios
    Palabras clave|Palabras clave filtradas|Campañas filtradas|Búsqueda|Máximo rendimiento
    Termini di ricerca|Altri termini di ricerca|Campagna|Gruppi di annunci|Annunci|Parole chiave
    Parole chiave filtrate|Campagne filtrate|Ricerca
    Conta|Termos de pesquisa|Outros termos de pesquisa|Campanhas|Campanha|Palavras-chave
    Palavras-chave filtradas|Campanhas filtradas|Pesquisa
    Zoektermen|Andere zoektermen|Overige zoektermen|Advertentiegroepen|Advertenties|Zoekwoorden
    Gefilterde zoekwoorden|Gefilterde campagnes|Zoeken
    Wyszukiwane hasła|Inne wyszukiwane hasła|Kampanie|Kampania|Grupy reklam|Reklamy|Słowa kluczowe
    Odfiltrowane słowa kluczowe|Sieć wyszukiwania
    Hesap|Arama terimleri|Diğer arama terimleri|Kampanyalar|Kampanya|Reklam grupları|Reklamlar
    Anahtar kelimeler|Filtrelenen anahtar kelimeler|Arama
    Аккаунт|Поисковые запросы|Другие поисковые запросы|Кампании|Кампания|Группы объявлений|Объявления
    Ключевые слова|Отфильтрованные ключевые слова|Поиск
    Söktermer|Andra söktermer|Övriga söktermer|Kampanjer|Kampanj|Annonsgrupper|Annonser|Sökord
    Filtrerade sökord|Sök
    Akun|Istilah penelusuran|Istilah penelusuran lainnya|Kampanye|Grup iklan|Iklan|Kata kunci
    Kata kunci yang difilter|Penelusuran
    アカウント|検索語句|その他の検索語句|キャンペーン|広告グループ|広告|キーワード|フィルタしたキーワード
    検索|ディスプレイ|ショッピング|P-MAX
    账号|帐号|搜索字词|其他搜索字词|广告系列|广告组|广告|关键字|过滤出的关键字|搜索|帳戶|搜尋字詞
    其他搜尋字詞|廣告活動|廣告群組|廣告|關鍵字|篩選出的關鍵字|搜尋
    계정|검색어|기타 검색어|캠페인|광고그룹|광고|키워드|필터링된 키워드|검색`,
};

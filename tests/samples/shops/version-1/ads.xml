<?xml version='1.0' encoding='UTF-8'?>
<taxonomy version="1" languages="en ja" method="graph" last-number="5">
  <category id="c5" label="Gift ideas" words="パン切り包丁 包丁 パン ステンレス n波刃">
    <ad id="ad-9479120cc932" placed="true">
      <title>Bread knife</title>
      <text>[gallery ids="4,5,6,7,8,9" columns="3" size="large"] Serrated steel. Steel knife</text>
      <keyword>knife</keyword>
    </ad>
    <ad id="ad-8565685bc621" placed="true">
      <title>Clay teapot</title>
      <text>A large teapot for six cups.</text>
      <keyword>teapot</keyword>
    </ad>
    <ad id="7-2a2e0381a562" placed="true">
      <title>Coffee beans</title>
      <text>Dark roast coffee.\nWhole beans.</text>
    </ad>
    <ad id="ad-c30ede9ee1ae" placed="true">
      <title>Iron teapot {{ badge }}</title>
      <text>A cast iron teapot.</text>
      <keyword>teapot</keyword>
    </ad>
    <ad id="ad-3cf61c42f883" placed="true">
      <title>Matcha green tea</title>
      <text>[vc_row] Stone ground green tea. [/vc_row]</text>
      <keyword>green tea</keyword>
    </ad>
    <ad id="ad-131f811cca20">
      <title>パン切り包丁</title>
      <text>ステンレスの包丁です。\n波刃です。</text>
      <keyword>包丁</keyword>
    </ad>
  </category>
  <category id="c2" label="coffee" words="coffee beans filters grinder dark roast nwhole paper">
    <ad id="8">
      <title>Coffee filters</title>
      <text>Paper filters for coffee</text>
    </ad>
    <ad id="7-0b2e83447596">
      <title>Coffee grinder</title>
      <text>A burr grinder for coffee</text>
    </ad>
  </category>
  <category id="c1" label="clay teapot" words="teapot clay badge iron six cups small cast">
    <ad id="ad-2511fd4b5f92">
      <title>Clay teapot</title>
      <text>A small clay teapot.</text>
      <keyword>teapot</keyword>
    </ad>
  </category>
  <category id="c3" label="green tea" words="tea green matcha sencha color row stone ground">
    <ad id="ad-dfefb75e973f">
      <title>Sencha green tea</title>
      <text>Loose green tea from Uji.</text>
      <keyword>green tea</keyword>
      <keyword>color_green</keyword>
    </ad>
  </category>
  <category id="c4" label="knife" words="knife bread chef steel gallery ids columns size">
    <ad id="ad-9ddc8dd2f0ec">
      <title>Chef knife</title>
      <text>Forged steel.\nSharp edge.\nOak handle. Steel knife</text>
      <keyword>knife</keyword>
    </ad>
  </category>
  <edit description="Renamed c5 'パン切り包丁' to 'Gift ideas'.">
    <category-was ref="c5" in="root" label="パン切り包丁" words="パン切り包丁 包丁 パン ステンレス n波刃"/>
  </edit>
  <edit description="Moved ad ad-8565685bc621 and 4 more to c5 'Gift ideas'.">
    <ad-was ref="ad-8565685bc621" in="c1"/>
    <ad-was ref="ad-c30ede9ee1ae" in="c1"/>
    <ad-was ref="7-2a2e0381a562" in="c2"/>
    <ad-was ref="ad-3cf61c42f883" in="c3"/>
    <ad-was ref="ad-9479120cc932" in="c4"/>
  </edit>
</taxonomy>

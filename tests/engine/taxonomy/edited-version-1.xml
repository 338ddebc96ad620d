<?xml version='1.0' encoding='UTF-8'?>
<taxonomy version="1" languages="en ja" method="graph" synthetic="true" last-number="42">
  <category id="c1" label="pan, knife, fermenting" words="pan skillets jar knife fermenting casserole jam knives">
    <category id="c8" label="pan, fermenting, casserole" words="pan skillets jar fermenting casserole jam preserve pickles">
      <category id="c23" label="skillets, casserole" words="skillets casserole pan iron hob cook simmer cookware">
        <category id="c37" label="casserole" words="casserole simmer braise pot enamel soup six hob">
          <category id="c41" label="knife" words="knife knives kitchen sharp chop blade slice dice">
            <ad id="ad163" url="https://www.example.com/cookware/knives/paring-knife" placed="true">
              <title>Buy Paring Knife</title>
              <text>Slice, dice and chop with a sharp kitchen knife. Sharpen the blade in five minutes. Save 15% this week.</text>
              <keyword>kitchen knives</keyword>
            </ad>
            <ad id="ad132" url="https://www.example.com/cookware/knives/santoku-knife" placed="true">
              <title>Buy Santoku Knife</title>
              <text>Sharpen the blade in five minutes. Slice, dice and chop with a sharp kitchen knife. Order today.</text>
            </ad>
            <ad id="ad110" url="https://www.example.com/cookware/knives/carving-knife" placed="true">
              <title>Carving Knife for Less</title>
              <text>A balanced knife with a walnut handle. Sharp knives and cookware for the keen cook.</text>
            </ad>
            <ad id="ad146" url="https://www.example.com/cookware/knives/chefs-knife" placed="true">
              <title>Chef's Knife</title>
              <text>A balanced knife with a walnut handle. Slice, dice and chop with a sharp kitchen knife. Order today.</text>
            </ad>
            <ad id="ad223" url="https://www.example.com/cookware/knives/chefs-knife" placed="true">
              <title>Chef's Knife for Less</title>
              <text>A balanced knife with a walnut handle. A forged steel blade that keeps its edge. Free delivery.</text>
              <keyword>kitchen knives</keyword>
            </ad>
            <ad id="ad066" url="https://www.example.com/cookware/knives/chopping-board" placed="true">
              <title>Chopping Board Offer</title>
              <text>Sharpen the blade in five minutes. A balanced knife with a walnut handle.</text>
            </ad>
            <ad id="ad265" url="https://www.example.com/cookware/knives" placed="true">
              <title>Kitchen knives for Less</title>
              <text>Slice, dice and chop with a sharp kitchen knife. A forged steel blade that keeps its edge. Save 15% this week.</text>
              <keyword>kitchen knives</keyword>
            </ad>
            <ad id="ad109" url="https://www.example.com/cookware/knives/carving-knife" status="out of stock" placed="true">
              <title>New: Carving Knife</title>
              <text>Sharp knives and cookware for the keen cook. A balanced knife with a walnut handle. Order today.</text>
              <keyword>kitchen knives</keyword>
            </ad>
            <ad id="ad086" url="https://www.example.com/cookware/knives" placed="true">
              <title>New: Kitchen knives</title>
              <text>A balanced knife with a walnut handle. Sharp knives and cookware for the keen cook.</text>
            </ad>
            <ad id="ad306" url="https://www.example.com/cookware/knives/chopping-board" placed="true">
              <title>Our Best Chopping Board</title>
              <text>A forged steel blade that keeps its edge. Slice, dice and chop with a sharp kitchen knife. Easy returns.</text>
            </ad>
            <ad id="ad232" url="https://www.example.com/cookware/knives/paring-knife" placed="true">
              <title>Paring Knife Online</title>
              <text>Slice, dice and chop with a sharp kitchen knife. Sharp knives and cookware for the keen cook.</text>
            </ad>
            <ad id="ad170" url="https://www.example.com/cookware/knives/santoku-knife" placed="true">
              <title>Santoku Knife Online</title>
              <text>A balanced knife with a walnut handle. Sharp knives and cookware for the keen cook. Easy returns.</text>
            </ad>
            <ad id="ad117" url="https://www.example.com/cookware/knives/whetstone" placed="true">
              <title>Whetstone</title>
              <text>Slice, dice and chop with a sharp kitchen knife. A forged steel blade that keeps its edge. Order today.</text>
              <keyword>kitchen knives</keyword>
            </ad>
            <ad id="ad165" url="https://www.example.com/cookware/knives/whetstone" placed="true">
              <title>Whetstone Offer</title>
              <text>Sharp knives and cookware for the keen cook. Sharpen the blade in five minutes. Free delivery.</text>
              <keyword>kitchen knives</keyword>
            </ad>
          </category>
          <category id="c42" label="stock pot, casserole" words="casserole pot simmer hob braise soup stew six">
            <ad id="ad104" url="https://www.example.com/cookware/casseroles/braising-pot">
              <title>Braising Pot for Less</title>
              <text>Simmer soup or cook a stew for six on any hob. Braise and simmer in one casserole.</text>
            </ad>
            <ad id="ad267" url="https://www.example.com/cookware/casseroles">
              <title>Buy Casseroles</title>
              <text>Enamel cookware with a heavy lid. Braise and simmer in one casserole.</text>
              <keyword>casseroles</keyword>
            </ad>
            <ad id="ad207" url="https://www.example.com/cookware/casseroles/dutch-oven">
              <title>Dutch Oven Online</title>
              <text>Cast iron cookware that goes from hob to table. Enamel cookware with a heavy lid. Free delivery.</text>
              <keyword>casseroles</keyword>
            </ad>
            <ad id="ad091" url="https://www.example.com/cookware/casseroles/braising-pot">
              <title>New: Braising Pot</title>
              <text>Simmer soup or cook a stew for six on any hob. Enamel cookware with a heavy lid. Easy returns.</text>
              <keyword>casseroles</keyword>
            </ad>
            <ad id="ad096" url="https://www.example.com/cookware/casseroles/oval-casserole">
              <title>New: Oval Casserole</title>
              <text>Braise and simmer in one casserole. Simmer soup or cook a stew for six on any hob.</text>
            </ad>
            <ad id="ad014" url="https://www.example.com/cookware/casseroles/stock-pot">
              <title>New: Stock Pot</title>
              <text>Cast iron cookware that goes from hob to table. Simmer soup or cook a stew for six on any hob. Order today.</text>
            </ad>
            <ad id="ad274" url="https://www.example.com/cookware/casseroles/tagine">
              <title>New: Tagine</title>
              <text>Braise and simmer in one casserole. Cast iron cookware that goes from hob to table. Order today.</text>
            </ad>
            <ad id="ad028" url="https://www.example.com/cookware/casseroles">
              <title>Our Best Casseroles</title>
              <text>Simmer soup or cook a stew for six on any hob. Enamel cookware with a heavy lid. Order today.</text>
            </ad>
            <ad id="ad155" url="https://www.example.com/cookware/casseroles/dutch-oven">
              <title>Our Best Dutch Oven</title>
              <text>Enamel cookware with a heavy lid. Simmer soup or cook a stew for six on any hob. Order today.</text>
              <keyword>casseroles</keyword>
            </ad>
            <ad id="ad148" url="https://www.example.com/cookware/casseroles/oval-casserole">
              <title>Oval Casserole</title>
              <text>Braise and simmer in one casserole. Simmer soup or cook a stew for six on any hob.</text>
            </ad>
            <ad id="ad247" url="https://www.example.com/cookware/casseroles/shallow-casserole">
              <title>Shallow Casserole Offer</title>
              <text>An enamel casserole for slow cooking. Cast iron cookware that goes from hob to table. Save 15% this week.</text>
              <keyword>casseroles</keyword>
            </ad>
            <ad id="ad020" url="https://www.example.com/cookware/casseroles/shallow-casserole">
              <title>Shallow Casserole for Less</title>
              <text>An enamel casserole for slow cooking. Braise and simmer in one casserole. Easy returns.</text>
            </ad>
            <ad id="ad022" url="https://www.example.com/cookware/casseroles/stock-pot">
              <title>Stock Pot for Less</title>
              <text>Simmer soup or cook a stew for six on any hob. An enamel casserole for slow cooking. Easy returns.</text>
            </ad>
            <ad id="ad062" url="https://www.example.com/cookware/casseroles/tagine">
              <title>Tagine for Less</title>
              <text>Simmer soup or cook a stew for six on any hob. Enamel cookware with a heavy lid. Order today.</text>
            </ad>
          </category>
        </category>
        <category id="c38" label="skillets" words="skillets pan iron frying sear handle stays cool">
          <ad id="ad034" url="https://www.example.com/cookware/skillets/crepe-pan">
            <title>Buy Crepe Pan</title>
            <text>Sear, fry and cook in one heavy pan. An iron frying pan with a handle that stays cool. Save 15% this week.</text>
          </ad>
          <ad id="ad269" url="https://www.example.com/cookware/skillets/omelette-pan" status="out of stock">
            <title>Buy Omelette Pan</title>
            <text>An iron frying pan with a handle that stays cool. The skillet goes from hob to campfire. Free delivery.</text>
            <keyword>skillets</keyword>
          </ad>
          <ad id="ad185" url="https://www.example.com/cookware/skillets/carbon-steel-pan">
            <title>Carbon Steel Pan Online</title>
            <text>Sear, fry and cook in one heavy pan. This skillet is cookware for a lifetime. Free delivery.</text>
            <keyword>skillets</keyword>
          </ad>
          <ad id="ad029" url="https://www.example.com/cookware/skillets/carbon-steel-pan" status="out of stock">
            <title>Carbon Steel Pan for Less</title>
            <text>This skillet is cookware for a lifetime. The skillet goes from hob to campfire. Free delivery.</text>
            <keyword>skillets</keyword>
          </ad>
          <ad id="ad284" url="https://www.example.com/cookware/skillets/cast-iron-skillet">
            <title>Cast Iron Skillet</title>
            <text>An iron frying pan with a handle that stays cool. This skillet is cookware for a lifetime. Free delivery.</text>
          </ad>
          <ad id="ad134" url="https://www.example.com/cookware/skillets/crepe-pan">
            <title>Crepe Pan Online</title>
            <text>This skillet is cookware for a lifetime. An iron frying pan with a handle that stays cool. Easy returns.</text>
          </ad>
          <ad id="ad313" url="https://www.example.com/cookware/skillets/griddle-pan">
            <title>Griddle Pan for Less</title>
            <text>Sear, fry and cook in one heavy pan. An iron frying pan with a handle that stays cool. Free delivery.</text>
            <keyword>skillets</keyword>
          </ad>
          <ad id="ad101" url="https://www.example.com/cookware/skillets/cast-iron-skillet">
            <title>New: Cast Iron Skillet</title>
            <text>A frying pan that sears on gas or induction hobs. An iron frying pan with a handle that stays cool.</text>
            <keyword>skillets</keyword>
          </ad>
          <ad id="ad099" url="https://www.example.com/cookware/skillets/griddle-pan">
            <title>New: Griddle Pan</title>
            <text>Sear, fry and cook in one heavy pan. An iron frying pan with a handle that stays cool. Save 15% this week.</text>
            <keyword>skillets</keyword>
          </ad>
          <ad id="ad158" url="https://www.example.com/cookware/skillets/wok">
            <title>New: Wok</title>
            <text>This skillet is cookware for a lifetime. Sear, fry and cook in one heavy pan.</text>
          </ad>
          <ad id="ad263" url="https://www.example.com/cookware/skillets/omelette-pan">
            <title>Omelette Pan Online</title>
            <text>A frying pan that sears on gas or induction hobs. An iron frying pan with a handle that stays cool.</text>
            <keyword>skillets</keyword>
          </ad>
          <ad id="ad150" url="https://www.example.com/cookware/skillets">
            <title>Our Best Skillets</title>
            <text>A frying pan that sears on gas or induction hobs. Sear, fry and cook in one heavy pan. Free delivery.</text>
          </ad>
          <ad id="ad243" url="https://www.example.com/cookware/skillets">
            <title>Skillets for Less</title>
            <text>Sear, fry and cook in one heavy pan. An iron frying pan with a handle that stays cool.</text>
            <keyword>skillets</keyword>
          </ad>
          <ad id="ad231" url="https://www.example.com/cookware/skillets/wok">
            <title>Wok Online</title>
            <text>This skillet is cookware for a lifetime. An iron frying pan with a handle that stays cool. Free delivery.</text>
            <keyword>skillets</keyword>
          </ad>
        </category>
      </category>
      <category id="c22" label="jar, fermenting" words="jar fermenting jam preserve pickles makes cultures homemade">
        <category id="c35" label="fermenting" words="fermenting pickles cultures kimchi brine jar preserve sauerkraut">
          <ad id="ad242" url="https://www.example.com/preserving/fermenting/airlock-jar">
            <title>Airlock Jar</title>
            <text>An airtight jar keeps mould off your pickles. Preserve cabbage and gherkins in brine. Easy returns.</text>
          </ad>
          <ad id="ad199" url="https://www.example.com/preserving/fermenting/airlock-jar">
            <title>Airlock Jar Online</title>
            <text>Preserving by fermenting needs only brine and a jar. Preserve cabbage and gherkins in brine.</text>
            <keyword>fermenting</keyword>
          </ad>
          <ad id="ad253" url="https://www.example.com/preserving/fermenting/kimchi-kit">
            <title>Buy Kimchi Kit</title>
            <text>Homemade pickles, fermented with live cultures. Preserving by fermenting needs only brine and a jar.</text>
            <keyword>fermenting</keyword>
          </ad>
          <ad id="ad251" url="https://www.example.com/preserving/fermenting/pickle-weights">
            <title>Buy Pickle Weights</title>
            <text>Preserve cabbage and gherkins in brine. Ferment sauerkraut and kimchi at home. Order today.</text>
            <keyword>fermenting</keyword>
          </ad>
          <ad id="ad186" url="https://www.example.com/preserving/fermenting/pickling-salt">
            <title>Buy Pickling Salt</title>
            <text>Homemade pickles, fermented with live cultures. Ferment sauerkraut and kimchi at home. Easy returns.</text>
          </ad>
          <ad id="ad229" url="https://www.example.com/preserving/fermenting/fermenting-crock" status="out of stock">
            <title>Fermenting Crock for Less</title>
            <text>Preserving by fermenting needs only brine and a jar. Ferment sauerkraut and kimchi at home.</text>
            <keyword>fermenting</keyword>
          </ad>
          <ad id="ad168" url="https://www.example.com/preserving/fermenting">
            <title>Fermenting for Less</title>
            <text>Homemade pickles, fermented with live cultures. Preserving by fermenting needs only brine and a jar. Save 15% this week.</text>
          </ad>
          <ad id="ad063" url="https://www.example.com/preserving/fermenting/kimchi-kit">
            <title>Kimchi Kit Online</title>
            <text>Preserve cabbage and gherkins in brine. An airtight jar keeps mould off your pickles. Save 15% this week.</text>
            <keyword>fermenting</keyword>
          </ad>
          <ad id="ad005" url="https://www.example.com/preserving/fermenting/kombucha-culture">
            <title>Kombucha Culture for Less</title>
            <text>Preserve cabbage and gherkins in brine. Ferment sauerkraut and kimchi at home.</text>
            <keyword>fermenting</keyword>
          </ad>
          <ad id="ad283" url="https://www.example.com/preserving/fermenting">
            <title>New: Fermenting</title>
            <text>An airtight jar keeps mould off your pickles. Homemade pickles, fermented with live cultures.</text>
            <keyword>fermenting</keyword>
          </ad>
          <ad id="ad233" url="https://www.example.com/preserving/fermenting/fermenting-crock">
            <title>New: Fermenting Crock</title>
            <text>Preserve cabbage and gherkins in brine. Ferment sauerkraut and kimchi at home. Free delivery.</text>
            <keyword>fermenting</keyword>
          </ad>
          <ad id="ad159" url="https://www.example.com/preserving/fermenting/kombucha-culture">
            <title>New: Kombucha Culture</title>
            <text>Preserving by fermenting needs only brine and a jar. Homemade pickles, fermented with live cultures. Save 15% this week.</text>
            <keyword>fermenting</keyword>
          </ad>
          <ad id="ad047" url="https://www.example.com/preserving/fermenting/pickle-weights">
            <title>Pickle Weights for Less</title>
            <text>An airtight jar keeps mould off your pickles. Preserving by fermenting needs only brine and a jar.</text>
            <keyword>fermenting</keyword>
          </ad>
          <ad id="ad256" url="https://www.example.com/preserving/fermenting/pickling-salt">
            <title>Pickling Salt Offer</title>
            <text>Homemade pickles, fermented with live cultures. Ferment sauerkraut and kimchi at home. Free delivery.</text>
          </ad>
        </category>
        <category id="c36" label="jam" words="jam jar makes jelly fruit preserve marmalade year">
          <ad id="ad012" url="https://www.example.com/preserving/jam">
            <title>Buy Jam making</title>
            <text>Preserve summer fruit as jam and marmalade. Jam that sets, sealed in airtight jars. Easy returns.</text>
          </ad>
          <ad id="ad276" url="https://www.example.com/preserving/jam/jar-labels">
            <title>Buy Jar Labels</title>
            <text>Homemade preserves keep a year in the jar. Preserve summer fruit as jam and marmalade. Order today.</text>
          </ad>
          <ad id="ad176" url="https://www.example.com/preserving/jam/jam-jars">
            <title>Jam Jars Offer</title>
            <text>Homemade preserves keep a year in the jar. Preserve summer fruit as jam and marmalade. Free delivery.</text>
          </ad>
          <ad id="ad161" url="https://www.example.com/preserving/jam/jam-thermometer">
            <title>Jam Thermometer</title>
            <text>Preserve summer fruit as jam and marmalade. Turn a glut of fruit into jam or jelly. Easy returns.</text>
            <keyword>jam making</keyword>
          </ad>
          <ad id="ad033" url="https://www.example.com/preserving/jam/jam-thermometer">
            <title>Jam Thermometer Online</title>
            <text>Preserve summer fruit as jam and marmalade. Jam that sets, sealed in airtight jars.</text>
            <keyword>jam making</keyword>
          </ad>
          <ad id="ad079" url="https://www.example.com/preserving/jam/jelly-strainer">
            <title>Jelly Strainer</title>
            <text>Homemade preserves keep a year in the jar. Turn a glut of fruit into jam or jelly.</text>
            <keyword>jam making</keyword>
          </ad>
          <ad id="ad166" url="https://www.example.com/preserving/jam/jelly-strainer">
            <title>Jelly Strainer Offer</title>
            <text>Homemade preserves keep a year in the jar. Preserve summer fruit as jam and marmalade. Order today.</text>
          </ad>
          <ad id="ad007" url="https://www.example.com/preserving/jam/maslin-pan">
            <title>New: Maslin Pan</title>
            <text>Jam that sets, sealed in airtight jars. Homemade preserves keep a year in the jar.</text>
            <keyword>jam making</keyword>
          </ad>
          <ad id="ad178" url="https://www.example.com/preserving/jam/jam-jars">
            <title>Our Best Jam Jars</title>
            <text>Turn a glut of fruit into jam or jelly. Preserving gear for jam makers.</text>
          </ad>
          <ad id="ad239" url="https://www.example.com/preserving/jam">
            <title>Our Best Jam making</title>
            <text>Preserving gear for jam makers. Homemade preserves keep a year in the jar. Order today.</text>
            <keyword>jam making</keyword>
          </ad>
          <ad id="ad026" url="https://www.example.com/preserving/jam/jar-labels">
            <title>Our Best Jar Labels</title>
            <text>Preserve summer fruit as jam and marmalade. Jam that sets, sealed in airtight jars. Order today.</text>
          </ad>
          <ad id="ad298" url="https://www.example.com/preserving/jam/maslin-pan">
            <title>Our Best Maslin Pan</title>
            <text>Preserving gear for jam makers. Homemade preserves keep a year in the jar.</text>
          </ad>
          <ad id="ad250" url="https://www.example.com/preserving/jam/pectin-sugar">
            <title>Pectin Sugar</title>
            <text>Preserve summer fruit as jam and marmalade. Jam that sets, sealed in airtight jars.</text>
          </ad>
          <ad id="ad290" url="https://www.example.com/preserving/jam/pectin-sugar">
            <title>Pectin Sugar for Less</title>
            <text>Jam that sets, sealed in airtight jars. Turn a glut of fruit into jam or jelly. Order today.</text>
          </ad>
        </category>
      </category>
    </category>
  </category>
  <category id="c2" label="Tea &amp; teaware" words="tea teapot herbal green black cup leaves steep">
    <category id="c10" label="green tea, caffeine, estate" words="tea green herbal black leaves steep caffeine estate">
      <category id="c24" label="green tea" words="green tea leaves gentle sweet grassy shade grown">
        <ad id="ad135" url="https://www.example.com/teas/green/gyokuro">
          <title>Buy Gyokuro</title>
          <text>Steep the leaves in cool water for a gentle green tea. Shade grown leaves from small tea gardens in Japan and China. Order today.</text>
          <keyword>green tea</keyword>
        </ad>
        <ad id="ad157" url="https://www.example.com/teas/green/hojicha">
          <title>Buy Hojicha</title>
          <text>Each green tea gives three infusions. Shade grown leaves from small tea gardens in Japan and China.</text>
          <keyword>green tea</keyword>
        </ad>
        <ad id="ad064" url="https://www.example.com/teas/green/jasmine-pearls">
          <title>Buy Jasmine Pearls</title>
          <text>Spring harvest green tea, steamed the day it is picked. Shade grown leaves from small tea gardens in Japan and China.</text>
        </ad>
        <ad id="ad220" url="https://www.example.com/teas/green/dragon-well">
          <title>Dragon Well</title>
          <text>Loose leaf green tea with a sweet, grassy cup. Steep the leaves in cool water for a gentle green tea.</text>
        </ad>
        <ad id="ad301" url="https://www.example.com/teas/green/genmaicha">
          <title>Genmaicha Online</title>
          <text>Each green tea gives three infusions. Steep the leaves in cool water for a gentle green tea.</text>
          <keyword>green tea</keyword>
        </ad>
        <ad id="ad008" url="https://www.example.com/teas/green/genmaicha">
          <title>Genmaicha for Less</title>
          <text>Spring harvest green tea, steamed the day it is picked. Shade grown leaves from small tea gardens in Japan and China. Free delivery.</text>
        </ad>
        <ad id="ad294" url="https://www.example.com/teas/green">
          <title>Green tea</title>
          <text>Loose leaf green tea with a sweet, grassy cup. Each green tea gives three infusions.</text>
        </ad>
        <ad id="ad305" url="https://www.example.com/teas/green">
          <title>Green tea for Less</title>
          <text>Loose leaf green tea with a sweet, grassy cup. Steep the leaves in cool water for a gentle green tea. Order today.</text>
          <keyword>green tea</keyword>
        </ad>
        <ad id="ad138" url="https://www.example.com/teas/green/gyokuro">
          <title>Gyokuro Online</title>
          <text>Steep the leaves in cool water for a gentle green tea. Shade grown leaves from small tea gardens in Japan and China. Easy returns.</text>
        </ad>
        <ad id="ad173" url="https://www.example.com/teas/green/hojicha">
          <title>Hojicha</title>
          <text>Steep the leaves in cool water for a gentle green tea. Loose leaf green tea with a sweet, grassy cup. Order today.</text>
          <keyword>green tea</keyword>
        </ad>
        <ad id="ad103" url="https://www.example.com/teas/green/jasmine-pearls">
          <title>Jasmine Pearls Online</title>
          <text>Steep the leaves in cool water for a gentle green tea. Shade grown leaves from small tea gardens in Japan and China. Save 15% this week.</text>
          <keyword>green tea</keyword>
        </ad>
        <ad id="ad116" url="https://www.example.com/teas/green/ceremonial-matcha">
          <title>New: Ceremonial Matcha</title>
          <text>Steep the leaves in cool water for a gentle green tea. Loose leaf green tea with a sweet, grassy cup. Order today.</text>
        </ad>
        <ad id="ad011" url="https://www.example.com/teas/green/sencha">
          <title>New: Sencha</title>
          <text>Loose leaf green tea with a sweet, grassy cup. Each green tea gives three infusions. Order today.</text>
          <keyword>green tea</keyword>
        </ad>
        <ad id="ad228" url="https://www.example.com/teas/green/ceremonial-matcha">
          <title>Our Best Ceremonial Matcha</title>
          <text>Each green tea gives three infusions. Steep the leaves in cool water for a gentle green tea.</text>
        </ad>
        <ad id="ad216" url="https://www.example.com/teas/green/sencha">
          <title>Our Best Sencha</title>
          <text>Spring harvest green tea, steamed the day it is picked. Loose leaf green tea with a sweet, grassy cup. Easy returns.</text>
        </ad>
      </category>
      <category id="c25" label="black tea" words="black estate malty tea india sri lanka rich">
        <ad id="ad235" url="https://www.example.com/teas/black/assam">
          <title>Assam</title>
          <text>Strong, malty black tea that takes milk well. Steep the leaves four minutes for a copper cup.</text>
          <keyword>black tea</keyword>
        </ad>
        <ad id="ad268" url="https://www.example.com/teas/black/assam">
          <title>Buy Assam</title>
          <text>Strong, malty black tea that takes milk well. Loose leaf black tea from single estates. Order today.</text>
        </ad>
        <ad id="ad183" url="https://www.example.com/teas/black">
          <title>Buy Black tea</title>
          <text>Estate tea from India and Sri Lanka, rich and malty. A brisk black tea for breakfast or the afternoon. Free delivery.</text>
          <keyword>black tea</keyword>
        </ad>
        <ad id="ad318" url="https://www.example.com/teas/black/ceylon-pekoe">
          <title>Buy Ceylon Pekoe</title>
          <text>Strong, malty black tea that takes milk well. Estate tea from India and Sri Lanka, rich and malty.</text>
        </ad>
        <ad id="ad214" url="https://www.example.com/teas/black/earl-grey">
          <title>Buy Earl Grey</title>
          <text>Estate tea from India and Sri Lanka, rich and malty. Loose leaf black tea from single estates. Save 15% this week.</text>
        </ad>
        <ad id="ad279" url="https://www.example.com/teas/black/ceylon-pekoe">
          <title>Ceylon Pekoe Offer</title>
          <text>Estate tea from India and Sri Lanka, rich and malty. A brisk black tea for breakfast or the afternoon. Free delivery.</text>
          <keyword>black tea</keyword>
        </ad>
        <ad id="ad237" url="https://www.example.com/teas/black/darjeeling-first-flush">
          <title>Darjeeling First Flush for Less</title>
          <text>Strong, malty black tea that takes milk well. Estate tea from India and Sri Lanka, rich and malty.</text>
          <keyword>black tea</keyword>
        </ad>
        <ad id="ad154" url="https://www.example.com/teas/black/earl-grey">
          <title>Earl Grey</title>
          <text>Steep the leaves four minutes for a copper cup. Loose leaf black tea from single estates. Save 15% this week.</text>
        </ad>
        <ad id="ad121" url="https://www.example.com/teas/black/lapsang-souchong">
          <title>Lapsang Souchong Offer</title>
          <text>Loose leaf black tea from single estates. A brisk black tea for breakfast or the afternoon. Free delivery.</text>
          <keyword>black tea</keyword>
        </ad>
        <ad id="ad060" url="https://www.example.com/teas/black/masala-chai">
          <title>Masala Chai</title>
          <text>A brisk black tea for breakfast or the afternoon. Estate tea from India and Sri Lanka, rich and malty.</text>
        </ad>
        <ad id="ad100" url="https://www.example.com/teas/black">
          <title>Our Best Black tea</title>
          <text>Estate tea from India and Sri Lanka, rich and malty. A brisk black tea for breakfast or the afternoon. Order today.</text>
        </ad>
        <ad id="ad212" url="https://www.example.com/teas/black/darjeeling-first-flush">
          <title>Our Best Darjeeling First Flush</title>
          <text>Steep the leaves four minutes for a copper cup. Loose leaf black tea from single estates. Easy returns.</text>
        </ad>
        <ad id="ad281" url="https://www.example.com/teas/black/lapsang-souchong">
          <title>Our Best Lapsang Souchong</title>
          <text>Strong, malty black tea that takes milk well. Loose leaf black tea from single estates.</text>
          <keyword>black tea</keyword>
        </ad>
        <ad id="ad068" url="https://www.example.com/teas/black/masala-chai">
          <title>Our Best Masala Chai</title>
          <text>A brisk black tea for breakfast or the afternoon. Estate tea from India and Sri Lanka, rich and malty. Easy returns.</text>
        </ad>
      </category>
      <category id="c26" label="herbal tea" words="herbal caffeine tea evening soothing calming root peppermint">
        <ad id="ad105" url="https://www.example.com/teas/herbal/chamomile">
          <title>Buy Chamomile</title>
          <text>Caffeine free tea for the evening. Whole dried flowers and leaves for a soothing herbal infusion.</text>
          <keyword>herbal tea</keyword>
        </ad>
        <ad id="ad230" url="https://www.example.com/teas/herbal/chamomile">
          <title>Chamomile</title>
          <text>Steep a herbal cup before bedtime. Caffeine free tea for the evening.</text>
        </ad>
        <ad id="ad257" url="https://www.example.com/teas/herbal/ginger-root" status="paused">
          <title>Ginger Root</title>
          <text>Caffeine free tea for the evening. A calming herbal tea with no caffeine. Easy returns.</text>
          <keyword>herbal tea</keyword>
        </ad>
        <ad id="ad106" url="https://www.example.com/teas/herbal/ginger-root">
          <title>Ginger Root Offer</title>
          <text>A calming herbal tea with no caffeine. Caffeine free tea for the evening.</text>
        </ad>
        <ad id="ad227" url="https://www.example.com/teas/herbal">
          <title>Herbal tea Offer</title>
          <text>Steep a herbal cup before bedtime. A calming herbal tea with no caffeine. Order today.</text>
          <keyword>herbal tea</keyword>
        </ad>
        <ad id="ad240" url="https://www.example.com/teas/herbal/hibiscus">
          <title>Hibiscus Offer</title>
          <text>A soothing herbal tea, hot or iced. A calming herbal tea with no caffeine. Order today.</text>
        </ad>
        <ad id="ad098" url="https://www.example.com/teas/herbal/hibiscus">
          <title>Hibiscus Online</title>
          <text>A calming herbal tea with no caffeine. Whole dried flowers and leaves for a soothing herbal infusion. Free delivery.</text>
        </ad>
        <ad id="ad027" url="https://www.example.com/teas/herbal/lemon-verbena">
          <title>Lemon Verbena Online</title>
          <text>Caffeine free tea for the evening. Steep a herbal cup before bedtime.</text>
          <keyword>herbal tea</keyword>
        </ad>
        <ad id="ad249" url="https://www.example.com/teas/herbal">
          <title>New: Herbal tea</title>
          <text>A calming herbal tea with no caffeine. A soothing herbal tea, hot or iced. Free delivery.</text>
          <keyword>herbal tea</keyword>
        </ad>
        <ad id="ad115" url="https://www.example.com/teas/herbal/lemon-verbena">
          <title>New: Lemon Verbena</title>
          <text>Whole dried flowers and leaves for a soothing herbal infusion. Caffeine free tea for the evening. Order today.</text>
          <keyword>herbal tea</keyword>
        </ad>
        <ad id="ad262" url="https://www.example.com/teas/herbal/peppermint">
          <title>Peppermint Online</title>
          <text>Steep a herbal cup before bedtime. Caffeine free tea for the evening. Order today.</text>
        </ad>
        <ad id="ad204" url="https://www.example.com/teas/herbal/peppermint">
          <title>Peppermint for Less</title>
          <text>Caffeine free tea for the evening. A soothing herbal tea, hot or iced.</text>
        </ad>
        <ad id="ad246" url="https://www.example.com/teas/herbal/rooibos">
          <title>Rooibos Online</title>
          <text>A soothing herbal tea, hot or iced. Steep a herbal cup before bedtime.</text>
        </ad>
        <ad id="ad141" url="https://www.example.com/teas/herbal/rooibos">
          <title>Rooibos for Less</title>
          <text>A calming herbal tea with no caffeine. A soothing herbal tea, hot or iced.</text>
          <keyword>herbal tea</keyword>
        </ad>
      </category>
    </category>
    <category id="c11" label="teapot" words="teapot glazed spout drip pours infuser lid stays">
      <ad id="ad266" url="https://www.example.com/teas/teapots/clay-teapot">
        <title>Buy Clay Teapot</title>
        <text>This teapot keeps four cups of tea warm. A teapot with a fine infuser for loose leaf tea.</text>
      </ad>
      <ad id="ad201" url="https://www.example.com/teas/teapots/glass-teapot">
        <title>Buy Glass Teapot</title>
        <text>This teapot keeps four cups of tea warm. The spout pours tea without a drip. Free delivery.</text>
        <keyword>teapots</keyword>
      </ad>
      <ad id="ad188" url="https://www.example.com/teas/teapots/infuser-basket">
        <title>Buy Infuser Basket</title>
        <text>A teapot with a fine infuser for loose leaf tea. The spout pours tea without a drip. Save 15% this week.</text>
      </ad>
      <ad id="ad004" url="https://www.example.com/teas/teapots/kyusu-teapot">
        <title>Buy Kyusu Teapot</title>
        <text>A teapot with a fine infuser for loose leaf tea. The spout pours tea without a drip.</text>
      </ad>
      <ad id="ad112" url="https://www.example.com/teas/teapots/clay-teapot">
        <title>Clay Teapot Online</title>
        <text>The spout pours tea without a drip. This teapot keeps four cups of tea warm.</text>
      </ad>
      <ad id="ad021" url="https://www.example.com/teas/teapots/kyusu-teapot">
        <title>Kyusu Teapot</title>
        <text>This teapot keeps four cups of tea warm. A glazed teapot with a lid that stays on. Save 15% this week.</text>
        <keyword>teapots</keyword>
      </ad>
      <ad id="ad003" url="https://www.example.com/teas/teapots/glass-teapot">
        <title>New: Glass Teapot</title>
        <text>A teapot with a fine infuser for loose leaf tea. A glazed teapot with a lid that stays on. Free delivery.</text>
        <keyword>teapots</keyword>
        <landing-keywords>ukulele</landing-keywords>
      </ad>
      <ad id="ad289" url="https://www.example.com/teas/teapots/infuser-basket">
        <title>New: Infuser Basket</title>
        <text>Lift out the infuser when the tea is ready. A glazed teapot with a lid that stays on.</text>
        <keyword>teapots</keyword>
      </ad>
      <ad id="ad097" url="https://www.example.com/teas/teapots/porcelain-teapot" status="paused">
        <title>Porcelain Teapot Online</title>
        <text>The spout pours tea without a drip. A glazed teapot with a lid that stays on. Save 15% this week.</text>
        <keyword>teapots</keyword>
      </ad>
      <ad id="ad285" url="https://www.example.com/teas/teapots/porcelain-teapot">
        <title>Porcelain Teapot for Less</title>
        <text>Lift out the infuser when the tea is ready. The spout pours tea without a drip. Free delivery.</text>
        <keyword>teapots</keyword>
      </ad>
      <ad id="ad171" url="https://www.example.com/teas/teapots/teapot-for-one">
        <title>Teapot for One Online</title>
        <text>This teapot keeps four cups of tea warm. A glazed teapot with a lid that stays on.</text>
        <keyword>teapots</keyword>
      </ad>
      <ad id="ad311" url="https://www.example.com/teas/teapots/teapot-for-one">
        <title>Teapot for One for Less</title>
        <text>Lift out the infuser when the tea is ready. A teapot with a fine infuser for loose leaf tea.</text>
        <keyword>teapots</keyword>
      </ad>
      <ad id="ad219" url="https://www.example.com/teas/teapots">
        <title>Teapots Offer</title>
        <text>This teapot keeps four cups of tea warm. A glazed teapot with a lid that stays on. Free delivery.</text>
        <keyword>teapots</keyword>
      </ad>
      <ad id="ad193" url="https://www.example.com/teas/teapots">
        <title>Teapots Online</title>
        <text>A glazed teapot with a lid that stays on. The spout pours tea without a drip.</text>
        <keyword>teapots</keyword>
      </ad>
    </category>
    <category id="c40" label="Gifts &lt;new&gt;" words="dragon green shade grown small gardens japan china">
      <ad id="ad287" url="https://www.example.com/teas/green/dragon-well" placed="true">
        <title>Buy Dragon Well</title>
        <text>Loose leaf green tea with a sweet, grassy cup. Shade grown leaves from small tea gardens in Japan and China.</text>
        <keyword>green tea</keyword>
      </ad>
      <ad id="ad001" url="https://www.example.com/garden/herbs" placed="true">
        <title>Herb plants Offer</title>
        <text>Grow fresh herbs in the garden or on a balcony. Plant a herb garden and pick all summer.</text>
        <keyword>herb plants</keyword>
      </ad>
    </category>
  </category>
  <category id="c3" label="spices, peppercorns, dried chillies" words="spices peppercorns pepper chillies curry dried season aroma">
    <category id="c12" label="peppercorns, curry spices" words="peppercorns pepper spices curry season fragrant aromatic warm">
      <category id="c27" label="curry spices" words="curry spices indian dal biryani fragrant aromatic cumin">
        <ad id="ad081" url="https://www.example.com/spices/curry/cumin">
          <title>Buy Cumin</title>
          <text>Fragrant spices for curry, dal and biryani. Season an Indian curry with warm, aromatic spices.</text>
          <keyword>curry spices</keyword>
        </ad>
        <ad id="ad052" url="https://www.example.com/spices/curry/green-cardamom">
          <title>Buy Green Cardamom</title>
          <text>Fry the spice in ghee to start a curry. The aroma of an Indian spice market. Easy returns.</text>
        </ad>
        <ad id="ad031" url="https://www.example.com/spices/curry/coriander">
          <title>Coriander for Less</title>
          <text>Season an Indian curry with warm, aromatic spices. Fry the spice in ghee to start a curry. Easy returns.</text>
          <keyword>curry spices</keyword>
        </ad>
        <ad id="ad126" url="https://www.example.com/spices/curry">
          <title>Curry spices for Less</title>
          <text>Fragrant spices for curry, dal and biryani. Season an Indian curry with warm, aromatic spices.</text>
        </ad>
        <ad id="ad164" url="https://www.example.com/spices/curry/madras-blend">
          <title>Madras Blend for Less</title>
          <text>Fragrant spices for curry, dal and biryani. A curry spice, toasted and milled in small batches. Save 15% this week.</text>
        </ad>
        <ad id="ad087" url="https://www.example.com/spices/curry/bay-leaves">
          <title>New: Bay Leaves</title>
          <text>Fragrant spices for curry, dal and biryani. Season an Indian curry with warm, aromatic spices. Easy returns.</text>
          <keyword>curry spices</keyword>
        </ad>
        <ad id="ad244" url="https://www.example.com/spices/curry/cumin">
          <title>New: Cumin</title>
          <text>Fragrant spices for curry, dal and biryani. The aroma of an Indian spice market.</text>
        </ad>
        <ad id="ad218" url="https://www.example.com/spices/curry">
          <title>New: Curry spices</title>
          <text>Fry the spice in ghee to start a curry. A curry spice, toasted and milled in small batches.</text>
        </ad>
        <ad id="ad118" url="https://www.example.com/spices/curry/garam-masala">
          <title>New: Garam Masala</title>
          <text>A curry spice, toasted and milled in small batches. Fragrant spices for curry, dal and biryani.</text>
        </ad>
        <ad id="ad069" url="https://www.example.com/spices/curry/bay-leaves" status="out of stock">
          <title>Our Best Bay Leaves</title>
          <text>Season an Indian curry with warm, aromatic spices. Fragrant spices for curry, dal and biryani. Order today.</text>
          <keyword>curry spices</keyword>
        </ad>
        <ad id="ad061" url="https://www.example.com/spices/curry/coriander">
          <title>Our Best Coriander</title>
          <text>Season an Indian curry with warm, aromatic spices. Fragrant spices for curry, dal and biryani. Easy returns.</text>
          <keyword>curry spices</keyword>
        </ad>
        <ad id="ad147" url="https://www.example.com/spices/curry/garam-masala">
          <title>Our Best Garam Masala</title>
          <text>A curry spice, toasted and milled in small batches. Fragrant spices for curry, dal and biryani. Order today.</text>
          <keyword>curry spices</keyword>
        </ad>
        <ad id="ad160" url="https://www.example.com/spices/curry/green-cardamom">
          <title>Our Best Green Cardamom</title>
          <text>The aroma of an Indian spice market. Season an Indian curry with warm, aromatic spices.</text>
        </ad>
        <ad id="ad107" url="https://www.example.com/spices/curry/madras-blend">
          <title>Our Best Madras Blend</title>
          <text>The aroma of an Indian spice market. Fry the spice in ghee to start a curry. Order today.</text>
          <keyword>curry spices</keyword>
        </ad>
        <ad id="ad017" url="https://www.example.com/spices/curry/turmeric" status="paused">
          <title>Our Best Turmeric</title>
          <text>Season an Indian curry with warm, aromatic spices. A curry spice, toasted and milled in small batches. Save 15% this week.</text>
          <keyword>curry spices</keyword>
        </ad>
        <ad id="ad208" url="https://www.example.com/spices/curry/turmeric">
          <title>Turmeric Online</title>
          <text>Fry the spice in ghee to start a curry. Season an Indian curry with warm, aromatic spices.</text>
        </ad>
      </category>
      <category id="c28" label="peppercorns" words="peppercorns pepper vine ripened king aroma dish sun">
        <ad id="ad120" url="https://www.example.com/spices/pepper">
          <title>Buy Peppercorns</title>
          <text>Whole peppercorns, the king of spices. A fragrant spice, sun dried and sorted by size. Free delivery.</text>
        </ad>
        <ad id="ad089" url="https://www.example.com/spices/pepper/white-pepper">
          <title>Buy White Pepper</title>
          <text>Season any dish with aromatic pepper. Whole peppercorns, the king of spices.</text>
          <keyword>peppercorns</keyword>
        </ad>
        <ad id="ad023" url="https://www.example.com/spices/pepper/long-pepper">
          <title>Long Pepper</title>
          <text>Vine ripened peppercorns with a warm aroma. A fragrant spice, sun dried and sorted by size.</text>
          <keyword>peppercorns</keyword>
        </ad>
        <ad id="ad224" url="https://www.example.com/spices/pepper/long-pepper">
          <title>Long Pepper Online</title>
          <text>Season any dish with aromatic pepper. Vine ripened peppercorns with a warm aroma. Save 15% this week.</text>
        </ad>
        <ad id="ad156" url="https://www.example.com/spices/pepper/pepper-mill">
          <title>Our Best Pepper Mill</title>
          <text>Season any dish with aromatic pepper. Whole peppercorns, the king of spices.</text>
        </ad>
        <ad id="ad076" url="https://www.example.com/spices/pepper">
          <title>Our Best Peppercorns</title>
          <text>Vine ripened peppercorns with a warm aroma. Whole peppercorns, the king of spices.</text>
        </ad>
        <ad id="ad192" url="https://www.example.com/spices/pepper/sichuan-pepper">
          <title>Our Best Sichuan Pepper</title>
          <text>A fragrant spice, sun dried and sorted by size. Vine ripened peppercorns with a warm aroma. Free delivery.</text>
        </ad>
        <ad id="ad264" url="https://www.example.com/spices/pepper/tellicherry-pepper">
          <title>Our Best Tellicherry Pepper</title>
          <text>Whole peppercorns, the king of spices. A fragrant spice, sun dried and sorted by size.</text>
        </ad>
        <ad id="ad197" url="https://www.example.com/spices/pepper/pepper-mill">
          <title>Pepper Mill for Less</title>
          <text>Vine ripened peppercorns with a warm aroma. Season any dish with aromatic pepper. Save 15% this week.</text>
          <keyword>peppercorns</keyword>
        </ad>
        <ad id="ad123" url="https://www.example.com/spices/pepper/pink-peppercorns">
          <title>Pink Peppercorns Offer</title>
          <text>Vine ripened peppercorns with a warm aroma. A fragrant spice, sun dried and sorted by size. Order today.</text>
          <keyword>peppercorns</keyword>
        </ad>
        <ad id="ad019" url="https://www.example.com/spices/pepper/pink-peppercorns">
          <title>Pink Peppercorns Online</title>
          <text>Season any dish with aromatic pepper. Vine ripened peppercorns with a warm aroma. Order today.</text>
          <keyword>peppercorns</keyword>
        </ad>
        <ad id="ad145" url="https://www.example.com/spices/pepper/sichuan-pepper">
          <title>Sichuan Pepper Offer</title>
          <text>Crack fresh pepper to season steak or pasta. Whole peppercorns, the king of spices. Easy returns.</text>
          <keyword>peppercorns</keyword>
        </ad>
        <ad id="ad273" url="https://www.example.com/spices/pepper/tellicherry-pepper">
          <title>Tellicherry Pepper Offer</title>
          <text>Vine ripened peppercorns with a warm aroma. Crack fresh pepper to season steak or pasta. Free delivery.</text>
          <keyword>peppercorns</keyword>
        </ad>
        <ad id="ad015" url="https://www.example.com/spices/pepper/white-pepper">
          <title>White Pepper</title>
          <text>Whole peppercorns, the king of spices. Crack fresh pepper to season steak or pasta. Save 15% this week.</text>
          <keyword>peppercorns</keyword>
        </ad>
      </category>
    </category>
    <category id="c13" label="dried chillies" words="chillies dried heat powder flakes behind wake hot">
      <ad id="ad111" url="https://www.example.com/spices/chillies/aleppo-flakes">
        <title>Aleppo Flakes for Less</title>
        <text>Dried chillies with a deep, smoky heat. Chilli flakes and powder, from mild to very hot.</text>
        <keyword>dried chillies</keyword>
      </ad>
      <ad id="ad088" url="https://www.example.com/spices/chillies/chipotle">
        <title>Buy Chipotle</title>
        <text>Toast dried chillies to wake their aroma. A hot spice with fruit behind the heat.</text>
      </ad>
      <ad id="ad198" url="https://www.example.com/spices/chillies/chipotle">
        <title>Chipotle Offer</title>
        <text>A hot spice with fruit behind the heat. Dried chillies with a deep, smoky heat. Easy returns.</text>
      </ad>
      <ad id="ad133" url="https://www.example.com/spices/chillies">
        <title>Dried chillies Online</title>
        <text>Season salsa and stews with a fiery spice. Toast dried chillies to wake their aroma.</text>
        <keyword>dried chillies</keyword>
      </ad>
      <ad id="ad295" url="https://www.example.com/spices/chillies">
        <title>Dried chillies for Less</title>
        <text>Toast dried chillies to wake their aroma. Dried chillies with a deep, smoky heat. Easy returns.</text>
        <keyword>dried chillies</keyword>
      </ad>
      <ad id="ad275" url="https://www.example.com/spices/chillies/habanero-powder">
        <title>Habanero Powder</title>
        <text>Season salsa and stews with a fiery spice. Toast dried chillies to wake their aroma. Easy returns.</text>
        <keyword>dried chillies</keyword>
      </ad>
      <ad id="ad095" url="https://www.example.com/spices/chillies/habanero-powder">
        <title>Habanero Powder for Less</title>
        <text>A hot spice with fruit behind the heat. Toast dried chillies to wake their aroma. Easy returns.</text>
        <keyword>dried chillies</keyword>
      </ad>
      <ad id="ad030" url="https://www.example.com/spices/chillies/ancho">
        <title>New: Ancho</title>
        <text>Chilli flakes and powder, from mild to very hot. A hot spice with fruit behind the heat. Free delivery.</text>
      </ad>
      <ad id="ad191" url="https://www.example.com/spices/chillies/kashmiri-chilli">
        <title>New: Kashmiri Chilli</title>
        <text>Dried chillies with a deep, smoky heat. A hot spice with fruit behind the heat.</text>
        <keyword>dried chillies</keyword>
      </ad>
      <ad id="ad009" url="https://www.example.com/spices/chillies/aleppo-flakes">
        <title>Our Best Aleppo Flakes</title>
        <text>Dried chillies with a deep, smoky heat. Toast dried chillies to wake their aroma. Save 15% this week.</text>
        <keyword>dried chillies</keyword>
      </ad>
      <ad id="ad128" url="https://www.example.com/spices/chillies/ancho">
        <title>Our Best Ancho</title>
        <text>Season salsa and stews with a fiery spice. Toast dried chillies to wake their aroma. Easy returns.</text>
      </ad>
      <ad id="ad162" url="https://www.example.com/spices/chillies/kashmiri-chilli">
        <title>Our Best Kashmiri Chilli</title>
        <text>A hot spice with fruit behind the heat. Toast dried chillies to wake their aroma.</text>
      </ad>
      <ad id="ad303" url="https://www.example.com/spices/chillies/smoked-paprika">
        <title>Our Best Smoked Paprika</title>
        <text>Chilli flakes and powder, from mild to very hot. A hot spice with fruit behind the heat. Easy returns.</text>
        <keyword>dried chillies</keyword>
      </ad>
      <ad id="ad206" url="https://www.example.com/spices/chillies/smoked-paprika">
        <title>Smoked Paprika Offer</title>
        <text>Dried chillies with a deep, smoky heat. A hot spice with fruit behind the heat.</text>
      </ad>
    </category>
  </category>
  <category id="c4" label="coffee" words="coffee grinder brewer beans roast filter burr espresso">
    <category id="c14" label="brewer, beans" words="coffee brewer beans roast filter mug brew origin">
      <category id="c29" label="beans, roast" words="beans roast coffee origin notes cocoa berries bought">
        <ad id="ad144" url="https://www.example.com/coffee/beans">
          <title>Buy Coffee beans</title>
          <text>Coffee beans bought straight from the farm. Single origin coffee with notes of cocoa and berries. Save 15% this week.</text>
        </ad>
        <ad id="ad190" url="https://www.example.com/coffee/beans/decaf-brazil">
          <title>Buy Decaf Brazil</title>
          <text>Whole beans, posted the day after the roast. Arabica coffee beans, roasted to order.</text>
        </ad>
        <ad id="ad054" url="https://www.example.com/coffee/beans/kenya-peaberry">
          <title>Buy Kenya Peaberry</title>
          <text>Arabica coffee beans, roasted to order. Coffee beans bought straight from the farm.</text>
        </ad>
        <ad id="ad056" url="https://www.example.com/coffee/beans/colombia-huila">
          <title>Colombia Huila Offer</title>
          <text>Arabica coffee beans, roasted to order. Single origin coffee with notes of cocoa and berries. Free delivery.</text>
        </ad>
        <ad id="ad078" url="https://www.example.com/coffee/beans/colombia-huila">
          <title>Colombia Huila Online</title>
          <text>Whole beans, posted the day after the roast. Coffee beans bought straight from the farm. Easy returns.</text>
        </ad>
        <ad id="ad074" url="https://www.example.com/coffee/beans/decaf-brazil">
          <title>Decaf Brazil Offer</title>
          <text>Single origin coffee with notes of cocoa and berries. Arabica coffee beans, roasted to order.</text>
        </ad>
        <ad id="ad032" url="https://www.example.com/coffee/beans/ethiopia-yirgacheffe">
          <title>Ethiopia Yirgacheffe for Less</title>
          <text>Coffee beans bought straight from the farm. A medium roast coffee for filter or espresso.</text>
        </ad>
        <ad id="ad038" url="https://www.example.com/coffee/beans/guatemala-antigua">
          <title>Guatemala Antigua for Less</title>
          <text>Whole beans, posted the day after the roast. Coffee beans bought straight from the farm. Save 15% this week.</text>
        </ad>
        <ad id="ad302" url="https://www.example.com/coffee/beans/house-espresso-blend">
          <title>House Espresso Blend</title>
          <text>Arabica coffee beans, roasted to order. Single origin coffee with notes of cocoa and berries. Easy returns.</text>
        </ad>
        <ad id="ad196" url="https://www.example.com/coffee/beans">
          <title>Our Best Coffee beans</title>
          <text>A medium roast coffee for filter or espresso. Single origin coffee with notes of cocoa and berries. Order today.</text>
        </ad>
        <ad id="ad113" url="https://www.example.com/coffee/beans/ethiopia-yirgacheffe">
          <title>Our Best Ethiopia Yirgacheffe</title>
          <text>Arabica coffee beans, roasted to order. Single origin coffee with notes of cocoa and berries.</text>
          <keyword>coffee beans</keyword>
        </ad>
        <ad id="ad248" url="https://www.example.com/coffee/beans/guatemala-antigua">
          <title>Our Best Guatemala Antigua</title>
          <text>Whole beans, posted the day after the roast. Coffee beans bought straight from the farm. Order today.</text>
        </ad>
        <ad id="ad213" url="https://www.example.com/coffee/beans/house-espresso-blend">
          <title>Our Best House Espresso Blend</title>
          <text>Single origin coffee with notes of cocoa and berries. Coffee beans bought straight from the farm.</text>
          <keyword>coffee beans</keyword>
        </ad>
        <ad id="ad065" url="https://www.example.com/coffee/beans/kenya-peaberry">
          <title>Our Best Kenya Peaberry</title>
          <text>Single origin coffee with notes of cocoa and berries. Arabica coffee beans, roasted to order. Order today.</text>
          <keyword>coffee beans</keyword>
        </ad>
        <ad id="ad288" url="https://www.example.com/coffee/beans/sumatra-dark-roast">
          <title>Sumatra Dark Roast Offer</title>
          <text>A medium roast coffee for filter or espresso. Single origin coffee with notes of cocoa and berries.</text>
        </ad>
        <ad id="ad059" url="https://www.example.com/coffee/beans/sumatra-dark-roast">
          <title>Sumatra Dark Roast Online</title>
          <text>Whole beans, posted the day after the roast. Coffee beans bought straight from the farm.</text>
          <keyword>coffee beans</keyword>
        </ad>
      </category>
      <category id="c30" label="brewer" words="brewer coffee mug filter brew simple morning grounds">
        <ad id="ad045" url="https://www.example.com/coffee/brewers/cold-brew-jug">
          <title>Buy Cold Brew Jug</title>
          <text>A simple brewer for your morning coffee. Brew coffee like a barista, with no machine.</text>
          <keyword>coffee brewers</keyword>
        </ad>
        <ad id="ad018" url="https://www.example.com/coffee/brewers">
          <title>Coffee brewers Online</title>
          <text>A simple brewer for your morning coffee. The fine filter keeps coffee grounds out of the mug.</text>
        </ad>
        <ad id="ad122" url="https://www.example.com/coffee/brewers">
          <title>Coffee brewers for Less</title>
          <text>The fine filter keeps coffee grounds out of the mug. Brew smooth filter coffee at home. Order today.</text>
        </ad>
        <ad id="ad048" url="https://www.example.com/coffee/brewers/french-press">
          <title>French Press</title>
          <text>The fine filter keeps coffee grounds out of the mug. A coffee brewer for two mugs in four minutes.</text>
        </ad>
        <ad id="ad127" url="https://www.example.com/coffee/brewers/gooseneck-kettle">
          <title>Gooseneck Kettle</title>
          <text>A simple brewer for your morning coffee. Brew coffee like a barista, with no machine. Easy returns.</text>
          <keyword>coffee brewers</keyword>
        </ad>
        <ad id="ad070" url="https://www.example.com/coffee/brewers/gooseneck-kettle">
          <title>Gooseneck Kettle Online</title>
          <text>A coffee brewer for two mugs in four minutes. Brew coffee like a barista, with no machine. Save 15% this week.</text>
        </ad>
        <ad id="ad077" url="https://www.example.com/coffee/brewers/moka-pot">
          <title>Moka Pot Offer</title>
          <text>A simple brewer for your morning coffee. The fine filter keeps coffee grounds out of the mug. Save 15% this week.</text>
          <keyword>coffee brewers</keyword>
        </ad>
        <ad id="ad261" url="https://www.example.com/coffee/brewers/cold-brew-jug">
          <title>New: Cold Brew Jug</title>
          <text>Brew coffee like a barista, with no machine. The fine filter keeps coffee grounds out of the mug.</text>
          <keyword>coffee brewers</keyword>
        </ad>
        <ad id="ad080" url="https://www.example.com/coffee/brewers/french-press">
          <title>New: French Press</title>
          <text>A simple brewer for your morning coffee. The fine filter keeps coffee grounds out of the mug. Free delivery.</text>
        </ad>
        <ad id="ad125" url="https://www.example.com/coffee/brewers/moka-pot">
          <title>New: Moka Pot</title>
          <text>A simple brewer for your morning coffee. A coffee brewer for two mugs in four minutes.</text>
          <keyword>coffee brewers</keyword>
        </ad>
        <ad id="ad084" url="https://www.example.com/coffee/brewers/pour-over-dripper">
          <title>Our Best Pour Over Dripper</title>
          <text>A coffee brewer for two mugs in four minutes. A simple brewer for your morning coffee. Save 15% this week.</text>
        </ad>
        <ad id="ad297" url="https://www.example.com/coffee/brewers/paper-filters" status="paused">
          <title>Paper Filters</title>
          <text>The fine filter keeps coffee grounds out of the mug. A coffee brewer for two mugs in four minutes. Free delivery.</text>
          <keyword>coffee brewers</keyword>
        </ad>
        <ad id="ad114" url="https://www.example.com/coffee/brewers/paper-filters">
          <title>Paper Filters Offer</title>
          <text>A simple brewer for your morning coffee. A coffee brewer for two mugs in four minutes.</text>
        </ad>
        <ad id="ad299" url="https://www.example.com/coffee/brewers/pour-over-dripper">
          <title>Pour Over Dripper for Less</title>
          <text>The fine filter keeps coffee grounds out of the mug. Brew coffee like a barista, with no machine.</text>
          <keyword>coffee brewers</keyword>
        </ad>
      </category>
    </category>
    <category id="c15" label="grinder" words="grinder burr grind coffee sets quiet wastes twenty">
      <ad id="ad053" url="https://www.example.com/coffee/grinders/espresso-grinder">
        <title>Buy Espresso Grinder</title>
        <text>The grinder comes apart for cleaning. A quiet burr grinder that wastes no coffee. Easy returns.</text>
        <keyword>coffee grinders</keyword>
      </ad>
      <ad id="ad140" url="https://www.example.com/coffee/grinders/hand-grinder">
        <title>Buy Hand Grinder</title>
        <text>Grind fresh coffee in twenty seconds. Forty grind settings, from fine espresso to coarse filter coffee. Free delivery.</text>
      </ad>
      <ad id="ad315" url="https://www.example.com/coffee/grinders">
        <title>Coffee grinders Offer</title>
        <text>A quiet burr grinder that wastes no coffee. A coffee grinder with steel burrs for an even grind.</text>
        <keyword>coffee grinders</keyword>
      </ad>
      <ad id="ad254" url="https://www.example.com/coffee/grinders">
        <title>Coffee grinders for Less</title>
        <text>The grinder comes apart for cleaning. A coffee grinder with steel burrs for an even grind. Save 15% this week.</text>
      </ad>
      <ad id="ad184" url="https://www.example.com/coffee/grinders/electric-burr-grinder">
        <title>Electric Burr Grinder</title>
        <text>A coffee grinder with steel burrs for an even grind. The grinder comes apart for cleaning. Save 15% this week.</text>
      </ad>
      <ad id="ad002" url="https://www.example.com/coffee/grinders/electric-burr-grinder" status="paused">
        <title>Electric Burr Grinder for Less</title>
        <text>A coffee grinder with steel burrs for an even grind. A quiet burr grinder that wastes no coffee. Free delivery.</text>
      </ad>
      <ad id="ad258" url="https://www.example.com/coffee/grinders/travel-grinder">
        <title>New: Travel Grinder</title>
        <text>Grind fresh coffee in twenty seconds. A coffee grinder with steel burrs for an even grind. Save 15% this week.</text>
      </ad>
      <ad id="ad292" url="https://www.example.com/coffee/grinders/espresso-grinder">
        <title>Our Best Espresso Grinder</title>
        <text>Forty grind settings, from fine espresso to coarse filter coffee. A quiet burr grinder that wastes no coffee. Order today.</text>
      </ad>
      <ad id="ad225" url="https://www.example.com/coffee/grinders/hand-grinder">
        <title>Our Best Hand Grinder</title>
        <text>Grind fresh coffee in twenty seconds. Forty grind settings, from fine espresso to coarse filter coffee. Free delivery.</text>
        <keyword>coffee grinders</keyword>
      </ad>
      <ad id="ad187" url="https://www.example.com/coffee/grinders/spare-burr-set">
        <title>Our Best Spare Burr Set</title>
        <text>Grind fresh coffee in twenty seconds. A quiet burr grinder that wastes no coffee.</text>
        <keyword>coffee grinders</keyword>
      </ad>
      <ad id="ad217" url="https://www.example.com/coffee/grinders/travel-grinder" status="paused">
        <title>Our Best Travel Grinder</title>
        <text>A coffee grinder with steel burrs for an even grind. Grind fresh coffee in twenty seconds.</text>
        <keyword>coffee grinders</keyword>
      </ad>
      <ad id="ad314" url="https://www.example.com/coffee/grinders/spare-burr-set">
        <title>Spare Burr Set Offer</title>
        <text>A quiet burr grinder that wastes no coffee. Grind fresh coffee in twenty seconds.</text>
      </ad>
    </category>
  </category>
  <category id="c5" label="flour, tin, sourdough" words="flour tin sourdough baking cake bread dough muffins">
    <category id="c16" label="tin, sourdough" words="tin sourdough cake baking muffins bread brownies loaf">
      <category id="c31" label="sourdough" words="sourdough bread loaf prove crackling crust baking dough">
        <ad id="ad051" url="https://www.example.com/baking/sourdough/baking-stone">
          <title>Baking Stone</title>
          <text>Bake a sourdough loaf with a crackling crust. All you need for baking sourdough bread at home. Easy returns.</text>
          <keyword>sourdough</keyword>
        </ad>
        <ad id="ad280" url="https://www.example.com/baking/sourdough/bread-lame">
          <title>Bread Lame Offer</title>
          <text>A slow rise gives the loaf an open crumb. Shape, prove and score your bread dough.</text>
        </ad>
        <ad id="ad090" url="https://www.example.com/baking/sourdough/bread-lame">
          <title>Bread Lame for Less</title>
          <text>Bakery sourdough bread from your own oven. Shape, prove and score your bread dough. Order today.</text>
        </ad>
        <ad id="ad221" url="https://www.example.com/baking/sourdough/sourdough-starter">
          <title>Buy Sourdough Starter</title>
          <text>All you need for baking sourdough bread at home. Shape, prove and score your bread dough. Save 15% this week.</text>
          <keyword>sourdough</keyword>
        </ad>
        <ad id="ad035" url="https://www.example.com/baking/sourdough/dough-scraper">
          <title>Dough Scraper</title>
          <text>All you need for baking sourdough bread at home. Bake a sourdough loaf with a crackling crust. Order today.</text>
          <keyword>sourdough</keyword>
        </ad>
        <ad id="ad238" url="https://www.example.com/baking/sourdough/baking-stone">
          <title>New: Baking Stone</title>
          <text>Bake a sourdough loaf with a crackling crust. A slow rise gives the loaf an open crumb. Free delivery.</text>
        </ad>
        <ad id="ad215" url="https://www.example.com/baking/sourdough/dough-scraper">
          <title>New: Dough Scraper</title>
          <text>Bake a sourdough loaf with a crackling crust. All you need for baking sourdough bread at home. Save 15% this week.</text>
          <keyword>sourdough</keyword>
        </ad>
        <ad id="ad181" url="https://www.example.com/baking/sourdough/linen-couche">
          <title>New: Linen Couche</title>
          <text>A slow rise gives the loaf an open crumb. Bake a sourdough loaf with a crackling crust.</text>
          <keyword>sourdough</keyword>
        </ad>
        <ad id="ad057" url="https://www.example.com/baking/sourdough" status="paused">
          <title>New: Sourdough</title>
          <text>A slow rise gives the loaf an open crumb. Bake a sourdough loaf with a crackling crust. Easy returns.</text>
          <keyword>sourdough</keyword>
        </ad>
        <ad id="ad055" url="https://www.example.com/baking/sourdough/linen-couche">
          <title>Our Best Linen Couche</title>
          <text>Shape, prove and score your bread dough. All you need for baking sourdough bread at home. Easy returns.</text>
          <keyword>sourdough</keyword>
        </ad>
        <ad id="ad309" url="https://www.example.com/baking/sourdough/sourdough-starter" status="out of stock">
          <title>Our Best Sourdough Starter</title>
          <text>All you need for baking sourdough bread at home. Bake a sourdough loaf with a crackling crust. Save 15% this week.</text>
          <keyword>sourdough</keyword>
        </ad>
        <ad id="ad071" url="https://www.example.com/baking/sourdough/proving-basket">
          <title>Proving Basket</title>
          <text>Bakery sourdough bread from your own oven. Bake a sourdough loaf with a crackling crust. Order today.</text>
          <keyword>sourdough</keyword>
        </ad>
        <ad id="ad316" url="https://www.example.com/baking/sourdough/proving-basket">
          <title>Proving Basket Online</title>
          <text>All you need for baking sourdough bread at home. Bake a sourdough loaf with a crackling crust. Order today.</text>
        </ad>
        <ad id="ad102" url="https://www.example.com/baking/sourdough">
          <title>Sourdough for Less</title>
          <text>All you need for baking sourdough bread at home. Bakery sourdough bread from your own oven.</text>
        </ad>
      </category>
      <category id="c32" label="tin" words="tin cake muffins brownies warp baking birthday rack">
        <ad id="ad082" url="https://www.example.com/baking/cake-tins/brownie-tin">
          <title>Brownie Tin Online</title>
          <text>A cake tin that bakes evenly in any oven. Bake birthday cakes, muffins and brownies.</text>
        </ad>
        <ad id="ad278" url="https://www.example.com/baking/cake-tins/bundt-tin">
          <title>Bundt Tin Offer</title>
          <text>Bake birthday cakes, muffins and brownies. A cake tin that bakes evenly in any oven.</text>
        </ad>
        <ad id="ad182" url="https://www.example.com/baking/cake-tins/bundt-tin">
          <title>Bundt Tin for Less</title>
          <text>A loose base tin for baking cheesecake. A cake tin that bakes evenly in any oven. Easy returns.</text>
        </ad>
        <ad id="ad072" url="https://www.example.com/baking/cake-tins">
          <title>Cake tins</title>
          <text>Heavy baking tins that never warp. A loose base tin for baking cheesecake. Save 15% this week.</text>
        </ad>
        <ad id="ad205" url="https://www.example.com/baking/cake-tins">
          <title>Cake tins Online</title>
          <text>A loose base tin for baking cheesecake. Bake birthday cakes, muffins and brownies.</text>
          <keyword>cake tins</keyword>
        </ad>
        <ad id="ad142" url="https://www.example.com/baking/cake-tins/cooling-rack">
          <title>Cooling Rack</title>
          <text>Bake birthday cakes, muffins and brownies. A loose base tin for baking cheesecake.</text>
        </ad>
        <ad id="ad073" url="https://www.example.com/baking/cake-tins/cooling-rack">
          <title>Cooling Rack Offer</title>
          <text>Heavy baking tins that never warp. Every sponge cake slips out of the tin whole. Easy returns.</text>
          <keyword>cake tins</keyword>
        </ad>
        <ad id="ad312" url="https://www.example.com/baking/cake-tins/muffin-tray">
          <title>Muffin Tray for Less</title>
          <text>Heavy baking tins that never warp. A cake tin that bakes evenly in any oven. Easy returns.</text>
        </ad>
        <ad id="ad024" url="https://www.example.com/baking/cake-tins/muffin-tray">
          <title>New: Muffin Tray</title>
          <text>Every sponge cake slips out of the tin whole. Heavy baking tins that never warp. Order today.</text>
        </ad>
        <ad id="ad293" url="https://www.example.com/baking/cake-tins/tart-tin">
          <title>New: Tart Tin</title>
          <text>Heavy baking tins that never warp. Every sponge cake slips out of the tin whole. Easy returns.</text>
          <keyword>cake tins</keyword>
        </ad>
        <ad id="ad006" url="https://www.example.com/baking/cake-tins/brownie-tin">
          <title>Our Best Brownie Tin</title>
          <text>Every sponge cake slips out of the tin whole. A loose base tin for baking cheesecake.</text>
        </ad>
        <ad id="ad042" url="https://www.example.com/baking/cake-tins/springform-tin">
          <title>Our Best Springform Tin</title>
          <text>Every sponge cake slips out of the tin whole. Heavy baking tins that never warp.</text>
        </ad>
        <ad id="ad211" url="https://www.example.com/baking/cake-tins/springform-tin">
          <title>Springform Tin Offer</title>
          <text>Bake birthday cakes, muffins and brownies. Heavy baking tins that never warp. Free delivery.</text>
          <keyword>cake tins</keyword>
        </ad>
        <ad id="ad092" url="https://www.example.com/baking/cake-tins/tart-tin">
          <title>Tart Tin Online</title>
          <text>Heavy baking tins that never warp. Bake birthday cakes, muffins and brownies. Easy returns.</text>
        </ad>
      </category>
    </category>
    <category id="c17" label="flour" words="flour milled pastry pizza unbleached high protein stretchy">
      <ad id="ad153" url="https://www.example.com/baking/flour/pizza-flour">
        <title>Buy Pizza Flour</title>
        <text>Flour milled from heritage wheat and grain. High protein flour makes a stretchy dough. Order today.</text>
        <keyword>flour</keyword>
      </ad>
      <ad id="ad179" url="https://www.example.com/baking/flour/rye-flour">
        <title>Buy Rye Flour</title>
        <text>Stoneground organic flour for baking. Unbleached baking flour from a water mill. Order today.</text>
        <keyword>flour</keyword>
      </ad>
      <ad id="ad137" url="https://www.example.com/baking/flour/spelt-flour" status="paused">
        <title>Buy Spelt Flour</title>
        <text>Unbleached baking flour from a water mill. Stoneground organic flour for baking.</text>
        <keyword>flour</keyword>
      </ad>
      <ad id="ad291" url="https://www.example.com/baking/flour">
        <title>Flour</title>
        <text>High protein flour makes a stretchy dough. Bake bread, pizza and pastry with one sack of flour. Save 15% this week.</text>
        <keyword>flour</keyword>
      </ad>
      <ad id="ad308" url="https://www.example.com/baking/flour">
        <title>Flour for Less</title>
        <text>Stoneground organic flour for baking. Unbleached baking flour from a water mill. Easy returns.</text>
      </ad>
      <ad id="ad067" url="https://www.example.com/baking/flour/pastry-flour">
        <title>New: Pastry Flour</title>
        <text>High protein flour makes a stretchy dough. Unbleached baking flour from a water mill. Save 15% this week.</text>
        <keyword>flour</keyword>
      </ad>
      <ad id="ad177" url="https://www.example.com/baking/flour/wholemeal-flour" status="paused">
        <title>New: Wholemeal Flour</title>
        <text>Flour milled from heritage wheat and grain. High protein flour makes a stretchy dough. Save 15% this week.</text>
        <keyword>flour</keyword>
      </ad>
      <ad id="ad075" url="https://www.example.com/baking/flour/pastry-flour">
        <title>Our Best Pastry Flour</title>
        <text>Stoneground organic flour for baking. Unbleached baking flour from a water mill.</text>
        <keyword>flour</keyword>
      </ad>
      <ad id="ad202" url="https://www.example.com/baking/flour/pizza-flour">
        <title>Pizza Flour</title>
        <text>High protein flour makes a stretchy dough. Bake bread, pizza and pastry with one sack of flour. Order today.</text>
      </ad>
      <ad id="ad108" url="https://www.example.com/baking/flour/rye-flour">
        <title>Rye Flour</title>
        <text>High protein flour makes a stretchy dough. Unbleached baking flour from a water mill.</text>
      </ad>
      <ad id="ad180" url="https://www.example.com/baking/flour/spelt-flour">
        <title>Spelt Flour Online</title>
        <text>Bake bread, pizza and pastry with one sack of flour. Stoneground organic flour for baking. Easy returns.</text>
      </ad>
      <ad id="ad174" url="https://www.example.com/baking/flour/strong-white-flour">
        <title>Strong White Flour</title>
        <text>Bake bread, pizza and pastry with one sack of flour. Flour milled from heritage wheat and grain. Easy returns.</text>
      </ad>
      <ad id="ad036" url="https://www.example.com/baking/flour/strong-white-flour">
        <title>Strong White Flour for Less</title>
        <text>Unbleached baking flour from a water mill. Flour milled from heritage wheat and grain. Easy returns.</text>
      </ad>
      <ad id="ad304" url="https://www.example.com/baking/flour/wholemeal-flour">
        <title>Wholemeal Flour</title>
        <text>Flour milled from heritage wheat and grain. High protein flour makes a stretchy dough. Easy returns.</text>
      </ad>
    </category>
  </category>
  <category id="c6" label="vegetable seeds, plant" words="seeds plant garden tools herb vegetable grow weed">
    <category id="c18" label="plant, garden tools" words="plant tools herb garden weed grow raised dig">
      <category id="c33" label="garden tools" words="tools garden weed dig prune light beds rustproof">
        <ad id="ad255" url="https://www.example.com/garden/tools/gardening-gloves">
          <title>Buy Gardening Gloves</title>
          <text>A light gardening tool for raised beds. Garden tools to dig, weed and prune. Order today.</text>
          <keyword>garden tools</keyword>
        </ad>
        <ad id="ad010" url="https://www.example.com/garden/tools/hand-trowel">
          <title>Buy Hand Trowel</title>
          <text>A light gardening tool for raised beds. A rustproof tool for heavy garden soil.</text>
        </ad>
        <ad id="ad085" url="https://www.example.com/garden/tools/watering-can">
          <title>Buy Watering Can</title>
          <text>Dig in compost and lift weeds with ease. Garden tools to dig, weed and prune.</text>
          <keyword>garden tools</keyword>
        </ad>
        <ad id="ad310" url="https://www.example.com/garden/tools/dibber">
          <title>Dibber Offer</title>
          <text>A light gardening tool for raised beds. A rustproof tool for heavy garden soil. Easy returns.</text>
        </ad>
        <ad id="ad169" url="https://www.example.com/garden/tools/dibber">
          <title>Dibber for Less</title>
          <text>Dig in compost and lift weeds with ease. A light gardening tool for raised beds.</text>
          <keyword>garden tools</keyword>
        </ad>
        <ad id="ad300" url="https://www.example.com/garden/tools">
          <title>Garden tools</title>
          <text>Garden tools to dig, weed and prune. A rustproof tool for heavy garden soil. Order today.</text>
        </ad>
        <ad id="ad272" url="https://www.example.com/garden/tools">
          <title>Garden tools for Less</title>
          <text>A light gardening tool for raised beds. Dig in compost and lift weeds with ease. Order today.</text>
        </ad>
        <ad id="ad282" url="https://www.example.com/garden/tools/gardening-gloves">
          <title>Gardening Gloves Offer</title>
          <text>Garden tools to dig, weed and prune. Dig in compost and lift weeds with ease.</text>
        </ad>
        <ad id="ad041" url="https://www.example.com/garden/tools/hand-trowel">
          <title>Hand Trowel</title>
          <text>Garden tools to dig, weed and prune. Tools that help every plant grow.</text>
          <keyword>garden tools</keyword>
        </ad>
        <ad id="ad245" url="https://www.example.com/garden/tools/secateurs">
          <title>New: Secateurs</title>
          <text>Garden tools to dig, weed and prune. A rustproof tool for heavy garden soil. Order today.</text>
          <keyword>garden tools</keyword>
        </ad>
        <ad id="ad093" url="https://www.example.com/garden/tools/watering-can">
          <title>New: Watering Can</title>
          <text>Tools that help every plant grow. A light gardening tool for raised beds. Free delivery.</text>
          <keyword>garden tools</keyword>
        </ad>
        <ad id="ad094" url="https://www.example.com/garden/tools/secateurs">
          <title>Our Best Secateurs</title>
          <text>Dig in compost and lift weeds with ease. A rustproof tool for heavy garden soil.</text>
        </ad>
        <ad id="ad139" url="https://www.example.com/garden/tools/weeding-fork">
          <title>Our Best Weeding Fork</title>
          <text>Tools that help every plant grow. A rustproof tool for heavy garden soil.</text>
          <keyword>garden tools</keyword>
        </ad>
        <ad id="ad241" url="https://www.example.com/garden/tools/weeding-fork">
          <title>Weeding Fork Online</title>
          <text>Garden tools to dig, weed and prune. Tools that help every plant grow.</text>
          <keyword>garden tools</keyword>
        </ad>
      </category>
      <category id="c34" label="plant" words="plant herb grow windowsill hardy peat young ready">
        <ad id="ad151" url="https://www.example.com/garden/herbs/basil-plant">
          <title>Basil Plant</title>
          <text>A hardy herb, raised in peat free compost. Grow fresh herbs in the garden or on a balcony.</text>
          <keyword>herb plants</keyword>
        </ad>
        <ad id="ad195" url="https://www.example.com/garden/herbs/basil-plant">
          <title>Buy Basil Plant</title>
          <text>Plant a herb garden and pick all summer. Grow fresh herbs in the garden or on a balcony.</text>
          <keyword>herb plants</keyword>
        </ad>
        <ad id="ad226" url="https://www.example.com/garden/herbs">
          <title>Buy Herb plants</title>
          <text>Young herb plants, ready to grow on. Plant a herb garden and pick all summer. Free delivery.</text>
        </ad>
        <ad id="ad307" url="https://www.example.com/garden/herbs/mint-plant">
          <title>Mint Plant</title>
          <text>Potted herb plants for a sunny windowsill. Grow fresh herbs in the garden or on a balcony. Order today.</text>
          <keyword>herb plants</keyword>
        </ad>
        <ad id="ad131" url="https://www.example.com/garden/herbs/mint-plant">
          <title>Mint Plant Offer</title>
          <text>Plant a herb garden and pick all summer. A hardy herb, raised in peat free compost.</text>
          <keyword>herb plants</keyword>
        </ad>
        <ad id="ad200" url="https://www.example.com/garden/herbs/bay-tree">
          <title>New: Bay Tree</title>
          <text>Young herb plants, ready to grow on. Potted herb plants for a sunny windowsill.</text>
        </ad>
        <ad id="ad270" url="https://www.example.com/garden/herbs/windowsill-planter">
          <title>New: Windowsill Planter</title>
          <text>Young herb plants, ready to grow on. A hardy herb, raised in peat free compost.</text>
        </ad>
        <ad id="ad194" url="https://www.example.com/garden/herbs/bay-tree">
          <title>Our Best Bay Tree</title>
          <text>Plant a herb garden and pick all summer. A hardy herb, raised in peat free compost. Free delivery.</text>
        </ad>
        <ad id="ad172" url="https://www.example.com/garden/herbs/thyme-plant">
          <title>Our Best Thyme Plant</title>
          <text>Potted herb plants for a sunny windowsill. Young herb plants, ready to grow on. Order today.</text>
        </ad>
        <ad id="ad143" url="https://www.example.com/garden/herbs/rosemary-plant">
          <title>Rosemary Plant</title>
          <text>Young herb plants, ready to grow on. A hardy herb, raised in peat free compost. Order today.</text>
          <keyword>herb plants</keyword>
        </ad>
        <ad id="ad044" url="https://www.example.com/garden/herbs/rosemary-plant">
          <title>Rosemary Plant for Less</title>
          <text>Young herb plants, ready to grow on. A hardy herb, raised in peat free compost.</text>
        </ad>
        <ad id="ad149" url="https://www.example.com/garden/herbs/thyme-plant" status="out of stock">
          <title>Thyme Plant Online</title>
          <text>A hardy herb, raised in peat free compost. Young herb plants, ready to grow on.</text>
          <keyword>herb plants</keyword>
        </ad>
        <ad id="ad025" url="https://www.example.com/garden/herbs/windowsill-planter">
          <title>Windowsill Planter Offer</title>
          <text>Grow fresh herbs in the garden or on a balcony. Plant a herb garden and pick all summer.</text>
          <keyword>herb plants</keyword>
        </ad>
      </category>
    </category>
    <category id="c19" label="vegetable seeds" words="seeds vegetable sow spring harvest heirloom allotment germinate">
      <ad id="ad317" url="https://www.example.com/garden/seeds/beetroot-seeds">
        <title>Beetroot Seeds</title>
        <text>Seeds that germinate quickly in moist compost. Sow vegetable seeds in spring and harvest in summer. Order today.</text>
        <keyword>vegetable seeds</keyword>
      </ad>
      <ad id="ad252" url="https://www.example.com/garden/seeds/salad-leaf-seeds">
        <title>Buy Salad Leaf Seeds</title>
        <text>Seeds that germinate quickly in moist compost. Grow your own vegetables from a packet of seeds. Easy returns.</text>
      </ad>
      <ad id="ad203" url="https://www.example.com/garden/seeds/seed-trays">
        <title>Buy Seed Trays</title>
        <text>Sow indoors, then plant the seedlings in the garden. Sow vegetable seeds in spring and harvest in summer. Free delivery.</text>
        <keyword>vegetable seeds</keyword>
      </ad>
      <ad id="ad152" url="https://www.example.com/garden/seeds/tomato-seeds">
        <title>Buy Tomato Seeds</title>
        <text>Sow vegetable seeds in spring and harvest in summer. Heirloom seeds for the garden or the allotment. Easy returns.</text>
      </ad>
      <ad id="ad016" url="https://www.example.com/garden/seeds/cucumber-seeds">
        <title>Cucumber Seeds Offer</title>
        <text>Heirloom seeds for the garden or the allotment. Sow vegetable seeds in spring and harvest in summer. Free delivery.</text>
      </ad>
      <ad id="ad271" url="https://www.example.com/garden/seeds/beetroot-seeds">
        <title>New: Beetroot Seeds</title>
        <text>Grow your own vegetables from a packet of seeds. Heirloom seeds for the garden or the allotment.</text>
        <keyword>vegetable seeds</keyword>
      </ad>
      <ad id="ad189" url="https://www.example.com/garden/seeds/runner-bean-seeds" status="out of stock">
        <title>New: Runner Bean Seeds</title>
        <text>Seeds that germinate quickly in moist compost. Sow vegetable seeds in spring and harvest in summer. Order today.</text>
        <keyword>vegetable seeds</keyword>
      </ad>
      <ad id="ad046" url="https://www.example.com/garden/seeds/salad-leaf-seeds">
        <title>New: Salad Leaf Seeds</title>
        <text>Heirloom seeds for the garden or the allotment. Sow vegetable seeds in spring and harvest in summer. Free delivery.</text>
      </ad>
      <ad id="ad130" url="https://www.example.com/garden/seeds/tomato-seeds">
        <title>New: Tomato Seeds</title>
        <text>Heirloom seeds for the garden or the allotment. Grow your own vegetables from a packet of seeds.</text>
      </ad>
      <ad id="ad296" url="https://www.example.com/garden/seeds/cucumber-seeds">
        <title>Our Best Cucumber Seeds</title>
        <text>Seeds that germinate quickly in moist compost. Sow indoors, then plant the seedlings in the garden. Free delivery.</text>
      </ad>
      <ad id="ad175" url="https://www.example.com/garden/seeds/seed-trays">
        <title>Our Best Seed Trays</title>
        <text>Sow indoors, then plant the seedlings in the garden. Heirloom seeds for the garden or the allotment. Easy returns.</text>
        <keyword>vegetable seeds</keyword>
      </ad>
      <ad id="ad209" url="https://www.example.com/garden/seeds">
        <title>Our Best Vegetable seeds</title>
        <text>Sow indoors, then plant the seedlings in the garden. Sow vegetable seeds in spring and harvest in summer.</text>
        <keyword>vegetable seeds</keyword>
      </ad>
      <ad id="ad037" url="https://www.example.com/garden/seeds/runner-bean-seeds">
        <title>Runner Bean Seeds Online</title>
        <text>Sow vegetable seeds in spring and harvest in summer. Heirloom seeds for the garden or the allotment. Save 15% this week.</text>
        <keyword>vegetable seeds</keyword>
      </ad>
      <ad id="ad286" url="https://www.example.com/garden/seeds">
        <title>Vegetable seeds for Less</title>
        <text>Sow vegetable seeds in spring and harvest in summer. Seeds that germinate quickly in moist compost.</text>
      </ad>
    </category>
  </category>
  <category id="c7" label="和包丁, 日本茶" words="包丁 和包丁 日本茶 日本 茶 和 砥石 茶葉">
    <category id="c20" label="和包丁" words="包丁 和包丁 和 砥石 切れ味 柳刃包丁 三徳包丁 野菜">
      <ad id="ad259" url="https://www.example.com/ja/hocho/santoku">
        <title>三徳包丁</title>
        <text>魚も野菜もよく切れる包丁です。職人が鍛えた鋼の包丁です。本日発送。</text>
        <keyword>和包丁</keyword>
      </ad>
      <ad id="ad039" url="https://www.example.com/ja/hocho/santoku">
        <title>人気の三徳包丁</title>
        <text>料理人に選ばれる鋼の刃。職人が鍛えた鋼の包丁です。</text>
        <keyword>和包丁</keyword>
      </ad>
      <ad id="ad049" url="https://www.example.com/ja/hocho/toishi">
        <title>人気の仕上げ用の砥石</title>
        <text>砥石で研げば刃の切れ味が戻ります。料理人に選ばれる鋼の刃。</text>
        <keyword>和包丁</keyword>
      </ad>
      <ad id="ad040" url="https://www.example.com/ja/hocho">
        <title>人気の和包丁</title>
        <text>砥石で研げば刃の切れ味が戻ります。料理人に選ばれる鋼の刃。本日発送。</text>
      </ad>
      <ad id="ad210" url="https://www.example.com/ja/hocho/yanagiba">
        <title>人気の柳刃包丁</title>
        <text>魚も野菜もよく切れる包丁です。切れ味が長く続く和包丁。送料無料。</text>
      </ad>
      <ad id="ad260" url="https://www.example.com/ja/hocho/toishi">
        <title>仕上げ用の砥石の通販</title>
        <text>料理人に選ばれる鋼の刃。切れ味が長く続く和包丁。送料無料。</text>
      </ad>
      <ad id="ad043" url="https://www.example.com/ja/hocho/deba">
        <title>出刃包丁</title>
        <text>砥石で研げば刃の切れ味が戻ります。魚も野菜もよく切れる包丁です。送料無料。</text>
        <keyword>和包丁</keyword>
      </ad>
      <ad id="ad058" url="https://www.example.com/ja/hocho/deba">
        <title>出刃包丁が今だけお得</title>
        <text>切れ味が長く続く和包丁。職人が鍛えた鋼の包丁です。本日発送。</text>
      </ad>
      <ad id="ad277" url="https://www.example.com/ja/hocho">
        <title>和包丁の通販</title>
        <text>魚も野菜もよく切れる包丁です。砥石で研げば刃の切れ味が戻ります。送料無料。</text>
        <keyword>和包丁</keyword>
      </ad>
      <ad id="ad222" url="https://www.example.com/ja/hocho/yanagiba">
        <title>柳刃包丁の通販</title>
        <text>料理人に選ばれる鋼の刃。魚も野菜もよく切れる包丁です。送料無料。</text>
      </ad>
    </category>
    <category id="c21" label="日本茶" words="日本茶 日本 茶 茶葉 贈り物 新茶 産地 直送">
      <ad id="ad236" url="https://www.example.com/ja/ocha/matcha">
        <title>人気の宇治の抹茶</title>
        <text>急須で淹れる日本茶を毎日の食卓に。新茶の茶葉を産地から直送します。</text>
      </ad>
      <ad id="ad050" url="https://www.example.com/ja/ocha/kyusu">
        <title>人気の常滑焼の急須</title>
        <text>贈り物に人気の日本茶です。急須で淹れる日本茶を毎日の食卓に。本日発送。</text>
      </ad>
      <ad id="ad129" url="https://www.example.com/ja/ocha/sencha">
        <title>人気の静岡の煎茶</title>
        <text>新茶の茶葉を産地から直送します。贈り物に人気の日本茶です。</text>
        <keyword>日本茶</keyword>
      </ad>
      <ad id="ad119" url="https://www.example.com/ja/ocha/hojicha">
        <title>加賀のほうじ茶</title>
        <text>新茶の茶葉を産地から直送します。急須で淹れる日本茶を毎日の食卓に。送料無料。</text>
        <keyword>日本茶</keyword>
      </ad>
      <ad id="ad083" url="https://www.example.com/ja/ocha/hojicha">
        <title>加賀のほうじ茶の通販</title>
        <text>贈り物に人気の日本茶です。新茶の茶葉を産地から直送します。本日発送。</text>
        <keyword>日本茶</keyword>
      </ad>
      <ad id="ad167" url="https://www.example.com/ja/ocha/matcha">
        <title>宇治の抹茶が今だけお得</title>
        <text>贈り物に人気の日本茶です。新茶の茶葉を産地から直送します。本日発送。</text>
        <keyword>日本茶</keyword>
      </ad>
      <ad id="ad136" url="https://www.example.com/ja/ocha/kyusu">
        <title>常滑焼の急須が今だけお得</title>
        <text>新茶の茶葉を産地から直送します。贈り物に人気の日本茶です。</text>
      </ad>
      <ad id="ad234" url="https://www.example.com/ja/ocha">
        <title>日本茶</title>
        <text>贈り物に人気の日本茶です。新茶の茶葉を産地から直送します。本日発送。</text>
      </ad>
      <ad id="ad013" url="https://www.example.com/ja/ocha">
        <title>日本茶の通販</title>
        <text>贈り物に人気の日本茶です。新茶の茶葉を産地から直送します。</text>
        <keyword>日本茶</keyword>
      </ad>
      <ad id="ad124" url="https://www.example.com/ja/ocha/sencha">
        <title>静岡の煎茶の通販</title>
        <text>茶園で摘んだ茶葉だけを使った緑茶。贈り物に人気の日本茶です。</text>
      </ad>
    </category>
  </category>
  <edit description="Renamed c2 'tea' to 'Tea &amp; teaware'.">
    <category-was ref="c2" in="root" label="tea" words="tea teapot herbal green black cup leaves steep"/>
  </edit>
  <edit description="Split 1 ad off c10 'green tea, caffeine, estate' as c40 'Gifts &lt;new&gt;'.">
    <made ref="c40"/>
    <ad-was ref="ad287" in="c24"/>
  </edit>
  <edit description="Moved ad ad001 to c40 'Gifts &lt;new&gt;'.">
    <ad-was ref="ad001" in="c34"/>
  </edit>
  <edit description="Merged c9 'knife' into c37 'casserole'.">
    <category-was ref="c9" in="c1" label="knife" words="knife knives kitchen sharp chop blade balanced walnut"/>
    <ad-was ref="ad163" in="c9"/>
    <ad-was ref="ad132" in="c9"/>
    <ad-was ref="ad110" in="c9"/>
    <ad-was ref="ad146" in="c9"/>
    <ad-was ref="ad223" in="c9"/>
    <ad-was ref="ad066" in="c9"/>
    <ad-was ref="ad265" in="c9"/>
    <ad-was ref="ad109" in="c9"/>
    <ad-was ref="ad086" in="c9"/>
    <ad-was ref="ad306" in="c9"/>
    <ad-was ref="ad232" in="c9"/>
    <ad-was ref="ad170" in="c9"/>
    <ad-was ref="ad117" in="c9"/>
    <ad-was ref="ad165" in="c9"/>
  </edit>
  <edit description="Split c37 'casserole' into 2 subcategories.">
    <made ref="c41"/>
    <made ref="c42"/>
    <ad-was ref="ad104" in="c37"/>
    <ad-was ref="ad267" in="c37"/>
    <ad-was ref="ad163" in="c37" placed="true"/>
    <ad-was ref="ad132" in="c37" placed="true"/>
    <ad-was ref="ad110" in="c37" placed="true"/>
    <ad-was ref="ad146" in="c37" placed="true"/>
    <ad-was ref="ad223" in="c37" placed="true"/>
    <ad-was ref="ad066" in="c37" placed="true"/>
    <ad-was ref="ad207" in="c37"/>
    <ad-was ref="ad265" in="c37" placed="true"/>
    <ad-was ref="ad091" in="c37"/>
    <ad-was ref="ad109" in="c37" placed="true"/>
    <ad-was ref="ad086" in="c37" placed="true"/>
    <ad-was ref="ad096" in="c37"/>
    <ad-was ref="ad014" in="c37"/>
    <ad-was ref="ad274" in="c37"/>
    <ad-was ref="ad028" in="c37"/>
    <ad-was ref="ad306" in="c37" placed="true"/>
    <ad-was ref="ad155" in="c37"/>
    <ad-was ref="ad148" in="c37"/>
    <ad-was ref="ad232" in="c37" placed="true"/>
    <ad-was ref="ad170" in="c37" placed="true"/>
    <ad-was ref="ad247" in="c37"/>
    <ad-was ref="ad020" in="c37"/>
    <ad-was ref="ad022" in="c37"/>
    <ad-was ref="ad062" in="c37"/>
    <ad-was ref="ad117" in="c37" placed="true"/>
    <ad-was ref="ad165" in="c37" placed="true"/>
  </edit>
</taxonomy>

<?xml version="1.0" encoding="UTF-8"?>
<rss version="2.0" xmlns:dc="http://purl.org/dc/elements/1.1/">
<channel>
  <title>Changes in {{ subject }}</title>
  <link>{{ link }}</link>
  <description>The latest commits that changed {{ subject }}{% if let Some(gap) = gap %}. Incomplete: {{ gap }}.{% endif %}</description>
  <generator>symtrail</generator>
  {%- for item in items %}
  <item>
    <title>{{ item.title }}</title>
    <link>{{ item.link }}</link>
    <guid>{{ item.link }}</guid>
    {#- Feed readers take a description for HTML, so it is escaped twice to stay text. #}
    <description>{{ item.description.replace('&', "&amp;").replace('<', "&lt;") }}</description>
    <pubDate>{{ item.date }}</pubDate>
    <dc:creator>{{ item.author }}</dc:creator>
  </item>
  {%- endfor %}
</channel>
</rss>

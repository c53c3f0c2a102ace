<?xml version="1.0" encoding="UTF-8"?>
<OpenSearchDescription xmlns="http://a9.com/-/spec/opensearch/1.1/">
  <ShortName>symtrail</ShortName>
  <Description>Search the source of {% if projects.is_empty() %}all projects{% else %}{{ projects.join(", ") }}{% endif %}</Description>
  <InputEncoding>UTF-8</InputEncoding>
  <Url type="text/html" template="{{ site }}/search?{% for name in projects %}project={{ name|urlencode_strict }}&amp;{% endfor %}full={searchTerms}"/>
</OpenSearchDescription>

<Relationships xmlns="http://schemas.openxmlformats.org/package/2006/relationships">
{% for name in sheets %}<Relationship Id="rId{{ forloop.counter }}" Type="http://schemas.openxmlformats.org/officeDocument/2006/relationships/worksheet" Target="worksheets/sheet{{ forloop.counter }}.xml"/>
{% endfor %}<Relationship Id="rId{{ sheets|length|add:1 }}" Type="http://schemas.openxmlformats.org/officeDocument/2006/relationships/styles" Target="styles.xml"/>
<Relationship Id="rId{{ sheets|length|add:2 }}" Type="http://schemas.openxmlformats.org/officeDocument/2006/relationships/sharedStrings" Target="sharedStrings.xml"/>
</Relationships>

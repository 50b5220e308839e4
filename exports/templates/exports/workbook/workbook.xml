<workbook xmlns="http://schemas.openxmlformats.org/spreadsheetml/2006/main" xmlns:r="http://schemas.openxmlformats.org/officeDocument/2006/relationships">
<workbookPr/>
<bookViews><workbookView/></bookViews>
<sheets>{% for name in sheets %}<sheet name="{{ name }}" sheetId="{{ forloop.counter }}" r:id="rId{{ forloop.counter }}"/>{% endfor %}</sheets>
</workbook>

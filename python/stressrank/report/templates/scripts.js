{% for name in ("genes", "search", "card", "candidates") %}
{% include name ~ ".js" %}

{% endfor %}

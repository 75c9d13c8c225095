{{- /* A step-ca certificate template for a provisioner with the webhook "kegver". See issuers.md. */ -}}
{{- $kegver := get (default (dict) .Webhooks) "kegver" -}}
{{- if not $kegver -}}
  {{- fail "The provisioner has no enriching webhook named kegver." -}}
{{- end -}}
{{- range .SANs -}}
  {{- $name := printf "%s:%s" .Type (ternary (lower .Value) .Value (eq .Type "dns")) -}}
  {{- if not (has $name $kegver.names) -}}
    {{- fail (printf "The key was not made for the name %q." $name) -}}
  {{- end -}}
{{- end -}}
{{- $commonName := .Insecure.CR.Subject.CommonName -}}
{{- if and $commonName (ne $commonName .Subject.CommonName) -}}
  {{- fail (printf "The key was not made for the common name %q." .Subject.CommonName) -}}
{{- end -}}
{
  "subject": {"commonName": {{ toJson $commonName }}},
  "sans": {{ toJson .SANs }},
{{- if typeIs "*rsa.PublicKey" .Insecure.CR.PublicKey }}
  "keyUsage": ["digitalSignature", "keyEncipherment"],
{{- else }}
  "keyUsage": ["digitalSignature"],
{{- end }}
  "extKeyUsage": ["serverAuth", "clientAuth"],
  "extensions": [{"id": "1.2.840.113556.1.8000.2554.60492.19157.18354.16686.33555.2", "value": {{ toJson $kegver.receipt }}}]
}

# What the routes share. The routes themselves come from the resources in dev.sluice.api.
openapi: 3.1.0
info:
  title: Sluice
  version: "1"
  description: Accept work now, do it later. Durations are such as 250ms, 30s, 5m, 2h, 7d or PT30S.
security: [{}, {token: []}]
components:
  securitySchemes:
    token: {type: http, scheme: bearer, description: "The value of sluice.token, if it is set"}
  responses:
    Problem:
      description: An error. 429 and 503 carry Retry-After
      content:
        application/problem+json:
          schema:
            type: object
            required: [title, status, detail]
            properties:
              type: {type: string}
              title: {type: string}
              status: {type: integer}
              detail: {type: string}
  parameters:
    Idempotency-Key:
      {name: Idempotency-Key, in: header, schema: {type: string}, description: "The same key and request give the same job or batch"}
    wait:
      {name: wait, in: query, schema: {type: string}, description: "How long to wait for the end; at most 5m"}
    limit:
      {name: limit, in: query, schema: {type: integer, minimum: 1, maximum: 1000, default: 100}, description: "The size of a page"}
    cursor:
      {name: cursor, in: query, schema: {type: string}, description: "The value of next in the page before"}
    queue:
      {name: queue, in: query, schema: {type: string}, description: "A queue's name"}
    state:
      {name: state, in: query, schema: {type: string, enum: [blocked, scheduled, queued, running, suspended, succeeded, failed, cancelled]}, description: "A job's state"}
    type:
      {name: type, in: query, schema: {type: string}, description: "A job's type"}
    key:
      {name: key, in: query, schema: {type: string}, description: "A job's key"}
    batch:
      {name: batch, in: query, schema: {type: string}, description: "A batch's id"}
    label:
      {name: label, in: query, schema: {type: array, items: {type: string}}, description: "Such as order:4711; a job must have all"}
    createdFrom:
      {name: from, in: query, schema: {type: string}, description: "Created at or after this time, or within this duration"}
    createdTo:
      {name: to, in: query, schema: {type: string}, description: "Created before this time, or longer ago than this duration"}
    error:
      {name: error, in: query, schema: {type: string}, description: "A text that the job's error contains"}
    schedule:
      {name: schedule, in: query, schema: {type: string}, description: "The schedule whose run the job is"}
    parent:
      {name: parent, in: query, schema: {type: string}, description: "The id of the job that started or spawned it"}
    unique:
      {name: unique, in: query, schema: {type: string}, description: "A job's unique name"}
    statsFrom:
      {name: from, in: query, schema: {type: string, default: 24h}, description: "A time, or a duration for that long ago"}
    statsTo:
      {name: to, in: query, schema: {type: string}, description: "A time, or a duration for that long ago; now if absent"}
    lines:
      {name: limit, in: query, schema: {type: integer, minimum: 1, maximum: 1000, default: 1000}, description: "The size of a page"}
    Last-Event-ID:
      {name: Last-Event-ID, in: header, schema: {type: string}, description: "The id of the event to go on after"}
    groupBy:
      {name: groupBy, in: query, schema: {type: string}, description: "Columns between commas"}
    metrics:
      {name: metrics, in: query, schema: {type: string}, description: "count or sum:COLUMN or avg: or min: or max:; between commas"}
    charset:
      {name: charset, in: query, schema: {type: string, default: UTF-8}, description: "The file's character set"}
    decimal:
      {name: decimal, in: query, schema: {type: string, enum: [".", ","]}, description: "The file's decimal mark"}
    separator:
      {name: separator, in: query, schema: {type: string}, description: "What stands between cells; found from the header if absent"}
    escape:
      {name: escape, in: query, schema: {type: string, enum: [backslash, none]}, description: "What a backslash is; as the file shows if absent"}
    footers:
      {name: footers, in: query, schema: {type: string, enum: [refuse, keep], default: refuse}, description: "Whether rows of totals and notes are data"}
    parallelism:
      {name: parallelism, in: query, schema: {type: integer}, description: "The most sources read at once"}
    expression:
      {name: expression, in: query, required: true, schema: {type: string}, description: "Five or six cron fields, or a name such as @daily"}
    zone:
      {name: zone, in: query, schema: {type: string, default: UTC}, description: "An IANA time zone"}
    from:
      {name: from, in: query, schema: {type: string, format: date-time}, description: "Firings are strictly after this; now if absent"}
    count:
      {name: count, in: query, schema: {type: integer, minimum: 1, maximum: 1000, default: 5}, description: "How many firings"}

"""The OpenAPI document of a small billing service."""

DOCUMENT = """
openapi: 3.0.3
paths:
  /invoices/{id}:
    parameters: [{name: id, in: path, required: true, schema: {type: string}}]
    get:
      operationId: get_invoice
      parameters:
        - {name: tag, in: query, schema: {type: array, items: {type: string}}}
        - {name: X-Note, in: header, schema: {type: string}}
        - {name: Authorization, in: header, schema: {type: string}}
      responses:
        200: {content: {application/json: {schema: {$ref: '#/components/schemas/Invoice'}}}}
        404: {description: There is none.}
    delete: {operationId: void_invoice}
    put:
      requestBody: {content: {application/json: {schema: {type: object, properties: {id: {type: string}}}}}}
  /invoices:
    post:
      operationId: create_invoice
      summary: Bill a client.
      requestBody: {content: {application/json: {schema: {$ref: '#/components/schemas/Invoice'}}}}
  /charges:
    post:
      operationId: charge
      requestBody:
        content: {application/x-www-form-urlencoded: {schema: {properties: {note: {}, tags: {type: object}}}}}
  /scans:
    post: {operationId: upload, requestBody: {content: {image/png: {}}}}
components:
  schemas:
    Invoice:
      type: object
      required: [id, amount]
      properties:
        id: {type: string, readOnly: true}
        amount: {type: integer, minimum: 0, exclusiveMinimum: true, maximum: 9223372036854775807}
        then: {type: string, nullable: true}
        replaces: {$ref: '#/components/schemas/Invoice'}
"""

version: 2

seeds:
  - name: orders
    data_tests:
      - dbt_utils.unique_combination_of_columns: {name: combination_fails, combination_of_columns: [customer_id, amount]}
      - dbt_utils.unique_combination_of_columns: {name: combination_passes, combination_of_columns: [id, customer_id, status]}
      - dbt_utils.expression_is_true: {name: expression_fails, arguments: {expression: amount > id}}
      - dbt_utils.expression_is_true: {name: expression_passes, arguments: {expression: amount < 1000}}
    columns:
      - name: id
        tests:
          - unique: {name: unique_fails}
          - not_null: {name: not_null_fails}
          - not_null: {name: where_passes, config: {where: "status = 'paid'"}}
          - not_null: {name: severity_warns, config: {severity: warn}}
          - not_null: {name: thresholds_fail, config: {error_if: ">1", warn_if: ">0"}}
          - not_null: {name: thresholds_warn, config: {error_if: ">2", warn_if: ">1"}}
          - not_null: {name: thresholds_pass, config: {error_if: ">5", warn_if: ">2"}}
          - not_null: {name: warn_ignores_error_if, config: {severity: warn, error_if: ">0", warn_if: ">2"}}
          - not_null: {name: limit_fails, config: {limit: 1}}
          - is_even: {name: macro_fails}
      - name: customer_id
        data_tests:
          - relationships: {name: relationships_fails, arguments: {to: ref('customers'), field: id}}
          - relationships: {name: relationships_passes, to: ref('customers'), field: id, config: {where: customer_id < 9}}
          - accepted_values: {name: unquoted_values_pass, arguments: {values: [1, 2, 9], quote: false}}
      - name: status
        data_tests:
          - accepted_values: {name: values_fail, arguments: {values: [paid, open]}}
      - name: amount
        data_tests:
          - dbt_utils.accepted_range: {name: range_fails, arguments: {min_value: 0, max_value: 30}}
          - dbt_utils.accepted_range: {name: exclusive_range_fails, arguments: {min_value: 0, max_value: 30, inclusive: false}}
          - dbt_utils.accepted_range: {name: range_passes, arguments: {min_value: -5}}
          - dbt_utils.expression_is_true: {name: column_expression_fails, arguments: {expression: ">= 0"}}
          - is_even: {name: macro_passes}
  - name: customers
    columns:
      - name: id
        data_tests:
          - unique: {name: unique_passes}
          - not_null: {name: not_null_passes}

unit_tests:
  - name: unit_passes
    model: totals
    overrides:
      vars: {least: 2}
    given:
      - input: ref('orders')
        rows:
          - {status: paid, amount: 1}
          - {status: paid, amount: 2}
          - {status: paid, amount: 3}
    expect:
      format: csv
      rows: |
        status,amount
        paid,5
  - name: unit_fails
    model: totals
    given:
      - input: ref('orders')
        rows:
          - {status: paid, amount: 1}
    expect:
      rows:
        - {amount: 2}

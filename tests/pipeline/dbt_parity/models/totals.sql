select status, sum(amount) as amount from {{ ref('orders') }} where amount >= {{ var('least', 0) }} group by status

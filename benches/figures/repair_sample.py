def build_invoice(order, customers, prices, today):
    """Work out the lines, discounts, tax and due date of one order."""
    customer = customers.get(order["customer_id"])
    if customer is None:
        raise KeyError(f"unknown customer: {order['customer_id']}")

    lines = []
    subtotal = 0
    weight = 0
    for item in order["items"]:
        product = prices.get(item["sku"])
        if product is None:
            raise KeyError(f"unknown product: {item['sku']}")
        quantity = item.get("quantity", 1)
        if quantity <= 0:
            continue
        unit_price = product["price"]
        for threshold, rate in sorted(product.get("bulk", {}).items()):
            if quantity >= threshold:
                unit_price = round(product["price"] * (1 - rate))
        amount = unit_price * quantity
        lines.append({"sku": item["sku"], "quantity": quantity, "amount": amount})
        subtotal += amount
        weight += product.get("grams", 0) * quantity

    if not lines:
        raise ValueError("the order has nothing to bill")

    discount = 0
    coupon = order.get("coupon")
    if coupon is not None and coupon["expires"] >= today:
        if coupon["kind"] == "percent":
            discount = subtotal * coupon["value"] // 100
        else:
            discount = min(coupon["value"], subtotal)

    if order.get("pickup"):
        shipping = 0
    elif weight < 2000:
        shipping = 490
    else:
        shipping = 490 + (weight // 1000) * 120

    taxable = subtotal - discount + shipping
    tax = 0 if customer.get("tax_exempt") else round(taxable * customer["tax_rate"])

    due = today + timedelta(days=customer.get("terms", 14))
    while due.weekday() >= 5:
        due += timedelta(days=1)

    return {
        "customer": customer["name"],
        "lines": lines,
        "subtotal": subtotal,
        "discount": discount,
        "shipping": shipping,
        "tax": tax,
        "total": taxable + tax,
        "due": due.isoformat(),
    }

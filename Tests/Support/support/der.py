"""Just enough of an ASN.1 writer for what no library here builds: a chip's files and a master list."""


def tagged(tag, *parts):
    content = b"".join(parts)
    size = number_bytes(len(content))
    length = bytes([len(content)]) if len(content) < 128 else bytes([0x80 | len(size)]) + size
    return number_bytes(tag) + length + content


def number_bytes(number):
    return number.to_bytes((number.bit_length() + 7) // 8)


def sequence(*parts):
    return tagged(0x30, *parts)


def set_of(*parts):
    return tagged(0x31, *sorted(parts))


def integer(number):
    return tagged(0x02, number.to_bytes(number.bit_length() // 8 + 1))


def octets(content):
    return tagged(0x04, content)


def oid(dotted):
    first, second, *rest = map(int, dotted.split("."))
    content = b""
    for arc in (first * 40 + second, *rest):
        digits = [arc >> shift & 0x7F for shift in range(0, max(arc.bit_length(), 1), 7)]
        content += bytes([digit | 0x80 for digit in digits[:0:-1]] + digits[:1])
    return tagged(0x06, content)

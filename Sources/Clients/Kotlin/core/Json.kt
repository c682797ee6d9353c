package com.vitakyc.sdk

import org.json.JSONArray
import org.json.JSONException
import org.json.JSONObject

/** A JSON object, of strings, numbers, booleans, lists and maps. A null member is left out. */
public typealias Fields = Map<String, Any?>

/** Null unless the text is a JSON object. */
internal fun parseObject(text: String?): Fields? = try {
    text?.let { fieldsOf(JSONObject(it)) }
} catch (_: JSONException) {
    null
}

internal fun Fields.toJson(): String = wrapped(this).toString()

internal fun Fields.text(name: String) = this[name] as? String

internal fun Fields.number(name: String) = (this[name] as? Number)?.toInt()

internal fun Fields.texts(name: String) = (this[name] as? List<*>).orEmpty().filterIsInstance<String>()

internal fun Fields.child(name: String): Fields = asFields(this[name]).orEmpty()

internal fun Fields.children(name: String) = (this[name] as? List<*>).orEmpty().mapNotNull(::asFields)

@Suppress("UNCHECKED_CAST")
internal fun asFields(value: Any?) = value as? Fields

private fun fieldsOf(json: JSONObject): Fields =
    json.keys().asSequence().map { "$it" }.associateWith { plain(json.get(it)) }

private fun plain(value: Any?): Any? = when (value) {
    is JSONObject -> fieldsOf(value)
    is JSONArray -> List(value.length()) { plain(value.opt(it)) }
    JSONObject.NULL -> null
    else -> value
}

private fun wrapped(value: Any?): Any? = when (value) {
    is Map<*, *> -> JSONObject().apply { for ((name, member) in value) put("$name", wrapped(member)) }
    is Iterable<*> -> JSONArray().apply { for (item in value) put(wrapped(item)) }
    null, is String, is Boolean -> value
    is Number -> value.takeIf { it.toDouble().isFinite() } ?: throw invalid("JSON has no $value.")
    else -> throw invalid("JSON cannot hold a ${value.javaClass.simpleName}.")
}

/* Cuts a number into words, from its low end. If it runs out inside a word, that is the top one.
 *
 * Words are stored eight bytes at a time, in order of address, so each store may spill over what
 * comes after it. Pieces grow downwards from bit AIK_MAX_INSTRUCTION_BITS of their buffer. */
#include "encode/encode.h"

enum { CHUNK_BITS = 56 }; /* what an eight-byte access reaches from any bit of its first byte */

static uint32_t words_for(const aiki_encoder *encoder, uint32_t width_bits) {
    return (width_bits + encoder->word_bits - 1) / encoder->word_bits;
}

void aiki_put_words(aiki_encoder *encoder, uint64_t bits, uint32_t width_bits, bool low_first) {
    uint8_t *out = encoder->bytes + (size_t)encoder->word_count * encoder->word_bytes;
    if (width_bits <= encoder->word_bits) {
        aiki_store(out, bits);
        if (encoder->word_bytes > 8)
            memset(out + 8, 0, encoder->word_bytes - 8);
        encoder->word_count += width_bits != 0;
        return;
    }
    uint32_t count = words_for(encoder, width_bits);
    for (uint32_t i = 0; i < count; i++, out += encoder->word_bytes) {
        uint32_t shift = (low_first ? i : count - 1 - i) * encoder->word_bits;
        aiki_store(out, bits >> shift & aiki_mask(encoder->word_bits));
    }
    encoder->word_count += count;
}

void aiki_pieces_begin(aiki_encoder *encoder) {
    memset(encoder->pieces, 0, sizeof encoder->pieces);
    encoder->piece_bits = 0;
}

static uint32_t chunk(uint32_t left_bits) {
    return left_bits < CHUNK_BITS ? left_bits : CHUNK_BITS;
}

bool aiki_pieces_add(aiki_encoder *encoder, aiki_value value, int64_t width_bits) {
    if (width_bits <= 0)
        return true;
    if (width_bits > AIK_MAX_INSTRUCTION_BITS - encoder->piece_bits)
        return false;
    uint32_t width = (uint32_t)width_bits;
    encoder->piece_bits += width;
    for (uint32_t done = 0; done < width; done += CHUNK_BITS) {
        uint32_t place = AIK_MAX_INSTRUCTION_BITS - encoder->piece_bits + done;
        uint64_t bits =
            (uint64_t)aiki_bits_from(value, done).number & aiki_mask(chunk(width - done));
        uint8_t *bytes = encoder->pieces + place / 8;
        aiki_store(bytes, aiki_load(bytes) | bits << place % 8);
    }
    return true;
}

void aiki_pieces_put(aiki_encoder *encoder, bool low_first) {
    uint32_t count = words_for(encoder, encoder->piece_bits);
    uint8_t *out = encoder->bytes + (size_t)encoder->word_count * encoder->word_bytes;
    for (uint32_t i = 0; i < count; i++, out += encoder->word_bytes) {
        uint32_t start = AIK_MAX_INSTRUCTION_BITS - encoder->piece_bits +
                         (low_first ? i : count - 1 - i) * encoder->word_bits;
        for (uint32_t done = 0; done < encoder->word_bits; done += CHUNK_BITS) {
            uint64_t bits = aiki_load(encoder->pieces + (start + done) / 8) >> (start + done) % 8;
            aiki_store(out + done / 8, bits & aiki_mask(chunk(encoder->word_bits - done)));
        }
    }
    encoder->word_count += count;
}
